import { DELETION_POLICY, PROTECT } from '../manifests/annotations.ts';
import { deleteResources } from './delete-all.ts';
import { findDepartures } from './departures.ts';
import type { Linked } from './desired.ts';
import { walkGraph } from './graph.ts';
import type { InventoryEntry } from './inventory.ts';
import type { Memory } from './memory.ts';
import { leftTheFiles } from './plan-all.ts';
import { beyondReview } from './review.ts';
import { blockedBy, type ObjectResult, type Run } from './run.ts';
import { step } from './step.ts';
import { describeCall } from './turn.ts';

/** Brings every object's resource in line, dependencies first. A failure stops only what depends on it. */
export async function applyAll(objects: Linked[], { prune }: { prune?: boolean }, run: Run): Promise<ObjectResult[]> {
  const { inventory } = run;
  const { departed, formerKeys } = await findDepartures(objects, inventory);
  for (const object of objects) {
    const formerKey = formerKeys.get(object.key);
    const entry = inventory.entries.get(object.key) ?? inventory.entries.get(formerKey ?? '');
    if (formerKey) inventory.set(formerKey, undefined);
    // An `abandon` is recorded even if the object then fails.
    if (entry) inventory.set(object.key, toEntry(object, entry));
  }

  const results = await walkGraph(objects, async (object, before: ObjectResult[]) =>
    run.finish(await applyOne(object, before, run)),
  );
  const left = departed.map(leftTheFiles);
  if (!prune) return [...results, ...left];
  // What has left may be what a failed object was meant to replace.
  const notes = ['not pruned, because part of the apply failed'];
  return [
    ...results,
    ...(blockedBy(results) ? left.map((result) => ({ ...result, notes })) : await deleteResources(departed, run)),
  ];
}

/** `before` holds the results of what it depends on. */
export async function applyOne(object: Linked, before: ObjectResult[], run: Run): Promise<ObjectResult> {
  const { inventory, session } = run;
  const result: ObjectResult = { object: object.key, resource: object.name, action: 'skip' };
  const { name, labels, hidden, followUps } = inventory.entries.get(object.key) ?? {};
  // Changing what already stands on an unhealthy resource may be the cure, as with a pool on a dead machine.
  const blocker = blockedBy(name ? before.filter(({ unhealthy }) => !unhealthy) : before);
  if (blocker) return { ...result, error: `not tried, because ${blocker} is not ready` };

  let memory: Memory = { name, labels, hidden, followUps };
  const warnings = new Set<string>();
  const reviewed = run.reviewed?.get(object.key);
  const unadopted = reviewed && !name && reviewed.action !== 'create' && !reviewed.adopts;
  // Creating a dependency may bring this one with it, as a project does its default network.
  let heldToReview =
    run.reviewed && !(reviewed?.action === 'create' && before.some(({ action }) => action === 'create'));
  const error = await run.settle(object, async () => {
    const turn = await step(object, memory, session, heldToReview ? (plan) => beyondReview(plan, reviewed) : undefined);
    if (turn.tried) run.onWrite?.(object.key, describeCall(turn.tried));
    // From its first write on, even one whose reply was lost, the differences are of its own making.
    if (turn.wrote || (turn.tried && turn.outcome.type === 'retry')) heldToReview = false;
    const owesMore = (turn.memory.followUps?.length ?? 0) > (memory.followUps?.length ?? 0);
    memory = turn.memory;
    if (!unadopted) inventory.set(object.key, toEntry(object, memory));
    if (owesMore) inventory.save();
    for (const warning of turn.warnings ?? []) warnings.add(`warning: ${warning}`);
    if (turn.plan && result.action === 'skip') {
      const { action, adopts, changes, notes } = turn.plan;
      Object.assign(result, { action, adopts: adopts && !unadopted, changes, notes });
    }
    if (turn.outcome.type === 'terminal' && turn.outcome.unhealthy) result.unhealthy = true;
    return turn.outcome;
  });
  return { ...result, notes: [...(result.notes ?? []), ...warnings], error };
}

function toEntry(
  { kind, annotations, dependsOn }: Linked,
  { name, labels, hidden, followUps }: Memory,
): InventoryEntry | undefined {
  if (!name && !followUps?.length) return undefined;
  const forDeletion = Object.entries(annotations).filter(
    ([key]) => key === DELETION_POLICY || key === PROTECT || Object.hasOwn(kind.annotations ?? {}, key),
  );
  return {
    name,
    labels,
    hidden,
    followUps,
    annotations: forDeletion.length ? Object.fromEntries(forDeletion) : undefined,
    dependsOn: dependsOn.length ? dependsOn : undefined,
  };
}
