import { hasCode } from '../../api/api-error.ts';
import type { JsonObject } from '../../api/json.ts';
import { formatPath } from '../manifests/manifest.ts';
import type { Desired } from './desired.ts';
import { inspect } from './inspect.ts';
import type { Memory } from './memory.ts';
import { memoryFor } from './observe.ts';
import { type Outcome, Refusal } from './outcome.ts';
import { type ResourcePlan, showValue } from './plan-resource.ts';
import type { Session } from './session.ts';
import { awaitOperation, makeCall, type OpenTurn, type Turn, takeTurn } from './turn.ts';

/**
 * Takes a resource one step toward what is desired: observes it, plans, and makes at most one write. It never sleeps.
 * The host steps again until the outcome is `done` or `terminal`, and sees to it that dependencies come first.
 * `veto` may refuse the plan before anything is written.
 */
export function step(
  desired: Desired,
  memory: Memory,
  session: Session,
  veto?: (plan: ResourcePlan) => string | undefined,
): Promise<Turn> {
  return takeTurn(desired, memory, async (turn) => {
    turn.memory = await memoryFor(desired, turn.memory, session);
    const waiting = await awaitOperation(desired, turn, session);
    if (waiting) return waiting;

    const { live, plan, desired: completed } = await inspect(desired, turn.memory, session);
    turn.live = live;
    const health = live && desired.kind.health?.(live);
    if (health?.state === 'busy') return { type: 'wait', message: health.message };
    turn.plan = plan;
    if (plan.refusals.length) throw new Refusal(plan.refusals.join('\n'));
    const objection = veto?.(plan);
    if (objection) throw new Refusal(objection);
    if (completed.unknown?.length)
      throw new Refusal(`${formatPath(completed.unknown[0]!)} comes from a resource that does not exist`);

    if (live) remember(completed, turn.memory);
    const outcome = plan.next
      ? await change(completed, plan, turn, session)
      : await followUp(desired, live!, turn, session);
    if (outcome) return outcome;
    if (health) return { type: 'terminal', message: health.message, unhealthy: true };
    if (desired.kind.labels) turn.memory.labels = Object.keys(completed.labels).sort();
    if (!completed.hidden?.length) delete turn.memory.hidden;
    return { type: 'done' };
  });
}

/** Notes that the object manages this resource, and these labels on it. */
export function remember({ kind, name, labels, hidden }: Desired, memory: Memory): void {
  memory.name = name;
  if (hidden?.length) memory.hidden = [...new Set([...(memory.hidden ?? []), ...hidden])].sort();
  if (kind.labels) memory.labels = [...new Set([...(memory.labels ?? []), ...Object.keys(labels)])].sort();
}

async function change(
  desired: Desired,
  { next, action, changes }: ResourcePlan,
  turn: OpenTurn,
  session: Session,
): Promise<Outcome> {
  const still = changes.map(
    ({ path, before, after }) => `${path} is still ${showValue(before)} and not ${showValue(after)}`,
  );
  const lost =
    action === 'create' ? 'it was created, yet cannot be read' : `the API accepted the change, yet ${still.join('; ')}`;
  try {
    return await makeCall(next!, [action, changes], lost, turn, session);
  } catch (error) {
    // Someone else may have made it since it was read; the next step then adopts it.
    if (
      action === 'create' &&
      hasCode(error, 'ALREADY_EXISTS') &&
      (await inspect(desired, turn.memory, session)).live
    ) {
      return { type: 'wait', message: error.message };
    }
    throw error;
  } finally {
    if (turn.wrote) remember(desired, turn.memory);
  }
}

async function followUp(
  desired: Desired,
  live: JsonObject,
  turn: OpenTurn,
  session: Session,
): Promise<Outcome | undefined> {
  const { memory } = turn;
  for (const name of memory.followUps ?? []) {
    const call = await desired.kind.followUps?.[name]?.({ ...desired, live, transport: session.transport });
    if (call) return makeCall(call, call.request, `it could not ${name}`, turn, session);
    memory.followUps = memory.followUps?.slice(1);
  }
  delete memory.followUps;
  return undefined;
}
