import type { JsonObject } from '../../api/json.ts';
import type { Desired } from './desired.ts';
import type { Memory } from './memory.ts';
import { observe, withProjectNumbers } from './observe.ts';
import { planResource, type ResourcePlan } from './plan-resource.ts';
import type { Session } from './session.ts';

export interface Inspection {
  /** What was planned for, completed. */
  desired: Desired;
  live?: JsonObject;
  plan: ResourcePlan;
}

/** Reads a resource and plans for it. It writes nothing. */
export async function inspect(given: Desired, memory: Memory, session: Session): Promise<Inspection> {
  const desired = (await given.complete?.(session.transport)) ?? given;
  const observation = await observe(desired, session);
  const found = observation.live ? undefined : await desired.kind.lookUp?.(desired, session.transport);
  const plan = await withProjectNumbers(session, (projectNumber) =>
    planResource(found ? { ...desired, spec: found } : desired, memory, observation, projectNumber),
  );
  return { desired, live: observation.live, plan };
}
