import { ApiError } from '../../api/api-error.ts';
import type { Context } from '../kernel/context.ts';
import type { Operation } from '../kernel/operations/operation.ts';
import { defineAction, type Step, type Wait } from '../kernel/operations/step.ts';
import { awaitRuntime } from './control-planes.ts';
import { awaitDrain } from './drain.ts';
import { type Node, nodeKey, nodes, nodesOf, saveNode } from './nodes.ts';

/** Brings every node of a group to a version and revision, a batch at a time. */
export interface RolloutPlan {
  group: string;
  version: string;
  revision?: string | undefined;
  /** Replacements made before their old nodes go. */
  maxSurge: number;
  /** Nodes out of service at once. */
  maxUnavailable: number;
  /** How long a batch takes. */
  batchSeconds: number;
}

export interface RolloutProgress {
  /** The nodes that were out of date at the start, and how many of them are finished. */
  total: number;
  done: number;
  /** The last node taken. Those before it need no second look. */
  cursor: string;
  /** The nodes in hand, each with its surge node if it has one. */
  batch: { old: string; surge?: string }[];
}

export type Rollout<Args> = Args & RolloutPlan & { progress?: RolloutProgress };

/** What differs between the cluster APIs. `Args` is what the driver needs to find its own resources again. */
export interface RolloutDriver<Args> {
  /** Asked before each batch. A wait holds the rollout, as outside a maintenance window. */
  hold?(cloud: Context, rollout: Rollout<Args>, operation: Operation): Wait | undefined;
  /** For nodes that are replaced. Without it they are upgraded where they stand, and there is no surge. */
  replace?: {
    /** Makes and saves an up-to-date node to take the place of this one. */
    add(cloud: Context, rollout: Rollout<Args>, old: Node): Node;
    remove(cloud: Context, rollout: Rollout<Args>, node: Node): void;
  };
  /** Told after each batch. */
  onProgress?(cloud: Context, rollout: Rollout<Args> & { progress: RolloutProgress }, operation: Operation): void;
}

export function isOutdated(node: Node, { version, revision }: Pick<RolloutPlan, 'version' | 'revision'>): boolean {
  return node.version !== version || (revision !== undefined && node.revision !== revision);
}

function nextOutdated(cloud: Context, plan: RolloutPlan, after: string, count: number): Node[] {
  const found: Node[] = [];
  for (const [, node] of cloud.store.scan(nodes, `${plan.group}/`, after)) {
    if (!isOutdated(node, plan)) continue;
    // A batch stays within one zone.
    if ((found[0] && found[0].zone !== node.zone) || found.push(node) === count) break;
  }
  return found;
}

function startBatch<Args>(
  cloud: Context,
  { replace }: RolloutDriver<Args>,
  rollout: Rollout<Args>,
  progress: RolloutProgress,
  taken: Node[],
): void {
  const dead = replace ? undefined : taken.find(({ down }) => down);
  if (dead) throw new ApiError('FAILED_PRECONDITION', `The node ${dead.id} is down, so it cannot be upgraded`);
  for (const [at, node] of taken.entries()) {
    const surge = replace && at < rollout.maxSurge ? replace.add(cloud, rollout, node) : undefined;
    // A node in maintenance stays drained through its upgrade.
    if (node.state !== 'drained') saveNode(cloud, { ...node, state: replace ? 'draining' : 'upgrading' });
    progress.batch.push({ old: nodeKey(node), surge: surge && nodeKey(surge) });
    progress.cursor = nodeKey(node);
  }
}

function finishBatch<Args>(
  cloud: Context,
  { replace }: RolloutDriver<Args>,
  rollout: Rollout<Args>,
  progress: RolloutProgress,
): void {
  const { version, revision } = rollout;
  for (let next = progress.batch.shift(); next; next = progress.batch.shift()) {
    const node = cloud.store.get(nodes, next.old);
    if (node && replace) {
      replace.remove(cloud, rollout, node);
      if (!next.surge) replace.add(cloud, rollout, node);
    } else if (node)
      saveNode(cloud, { ...node, version, revision, state: node.state === 'drained' ? 'drained' : 'ready' });
    progress.done++;
  }
}

/** Returns the function that makes a rollout step for one API. Its id is stored: never change it. */
export function defineRollout<Args>(id: string, driver: RolloutDriver<Args>): (rollout: Args & RolloutPlan) => Step {
  const step = defineAction<Rollout<Args>>(id, (cloud, rollout, operation) => {
    const countOutdated = (): number =>
      nodesOf(cloud, rollout.group).filter((node) => isOutdated(node, rollout)).length;
    const progress = (rollout.progress ??= { total: countOutdated(), done: 0, cursor: '', batch: [] });
    if (progress.batch.length) {
      const inHand = progress.batch.flatMap(({ old }) => cloud.store.get(nodes, old) ?? []);
      const draining = awaitDrain(cloud, inHand, operation);
      if (draining) return draining;
      finishBatch(cloud, driver, rollout, progress);
      driver.onProgress?.(cloud, { ...rollout, progress }, operation);
    }
    const size = Math.max(1, (driver.replace ? rollout.maxSurge : 0) + rollout.maxUnavailable);
    const taken = nextOutdated(cloud, rollout, progress.cursor, size);
    if (!taken.length) {
      const [first] = cloud.store.scan(nodes, `${rollout.group}/`);
      return first && awaitRuntime(cloud, first[1].cluster);
    }
    const wait = driver.hold?.(cloud, rollout, operation);
    if (wait) return wait;
    startBatch(cloud, driver, rollout, progress, taken);
    return { again: rollout.batchSeconds };
  });
  return (rollout) => step(0, rollout);
}
