import { RUNTIME_CHANGED } from '../kernel/cluster-runtime.ts';
import type { Context } from '../kernel/context.ts';
import type { Operation } from '../kernel/operations/operation.ts';
import type { Wait } from '../kernel/operations/step.ts';
import { type Node, saveNode } from './nodes.ts';

/** How long GKE lets a disruption budget hold a drain up. */
const PATIENCE_MS = 3_600_000;

/**
 * Holds a step until these nodes, all of one cluster, are empty. The step runs again from its start, and must then give
 * the same nodes. The hour counts from the first refusal, so that a jump of the clock cannot force a drain never tried.
 */
export function awaitDrain(cloud: Context, given: Node[], operation: Operation): Wait | undefined {
  const nodes = given.filter(({ state }) => state !== 'provisioning');
  if (!nodes[0]) return undefined;
  const { cluster, group } = nodes[0];
  const { [group]: held, ...others } = operation.holdUps ?? {};
  const force = held !== undefined && cloud.now >= held.since + PATIENCE_MS;
  const ids = nodes.map(({ id }) => id);
  const undrained = cloud.runtime.drain(cloud, cluster, ids, force);
  if (!undrained) {
    if (held) {
      operation.holdUps = others;
      operation.heldUpMs = (operation.heldUpMs ?? 0) + Math.min(cloud.now - held.since, PATIENCE_MS);
    }
    return undefined;
  }
  for (const node of nodes)
    if (node.state === 'ready' || node.state === 'cordoned') saveNode(cloud, { ...node, state: 'draining' });
  const holdUp = undrained.obstacle ? { since: held?.since ?? cloud.now, reason: undrained.obstacle } : held;
  if (holdUp) operation.holdUps = { ...others, [group]: holdUp };
  return { waitFor: RUNTIME_CHANGED, until: holdUp && !force ? holdUp.since + PATIENCE_MS : undefined };
}
