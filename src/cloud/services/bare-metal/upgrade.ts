import { nodesOf, saveNode } from '../../fleet/nodes.ts';
import { defineRollout, isOutdated } from '../../fleet/rollout.ts';
import type { Context } from '../../kernel/context.ts';
import { defineAction, type Step } from '../../kernel/operations/step.ts';
import { together } from '../../kernel/operations/together.ts';
import { SECONDS } from './durations.ts';
import { currentStage, reportMetrics } from './progress.ts';
import { allNodes, ownGroups } from './resource-nodes.ts';
import { fleetKey, NODE_POOL, type Resource } from './resources.ts';
import { saveInState } from './status.ts';
import { poolsOnPremises } from './unenrolled.ts';

const countsOf = (total: number, upgraded: number): Parameters<typeof reportMetrics>[1] => ({
  NODES_TOTAL: total,
  NODES_UPGRADED: upgraded,
  NODES_PENDING_UPGRADE: total - upgraded,
});

function movePool(cloud: Context, name: string | undefined, from: 'RUNNING' | 'RECONCILING', to: typeof from): void {
  const pool = name ? cloud.store.get(NODE_POOL.collection, name) : undefined;
  if (pool?.state === from) saveInState(cloud, pool, to);
}

/** `pool` is absent where the nodes are the cluster's own. */
const rollOut = defineRollout<{ pool?: string }>('bare-metal/rollout', {
  hold(cloud, { pool }) {
    movePool(cloud, pool, 'RUNNING', 'RECONCILING');
    return undefined;
  },
  onProgress(cloud, { pool, maxUnavailable, progress }, operation) {
    // Only a group's last batch can be short.
    const batch = progress.done % maxUnavailable || maxUnavailable;
    const [total, upgraded] = currentStage(operation)!.metrics!.map(({ intValue }) => Number(intValue));
    reportMetrics(operation, countsOf(total!, upgraded! + batch));
    if (progress.done === progress.total) movePool(cloud, pool, 'RECONCILING', 'RUNNING');
  },
});

/** As many as the pool allows at once, less what it must keep available beside its nodes in maintenance. */
function batchSize(cloud: Context, { name, upgradePolicy }: Resource): number {
  const { concurrentNodes = 1, minimumAvailableNodes = 0 } = upgradePolicy?.parallelUpgradeConfig ?? {};
  if (!minimumAvailableNodes) return concurrentNodes;
  const available = nodesOf(cloud, fleetKey(name)).filter(({ state }) => state === 'ready').length;
  return Math.max(1, Math.min(concurrentNodes, available - minimumAvailableNodes));
}

const countNodes = defineAction<string>('bare-metal/count-nodes', (cloud, version, operation) => {
  const nodes = allNodes(cloud, operation.target);
  reportMetrics(operation, countsOf(nodes.length, nodes.filter((node) => !isOutdated(node, { version })).length));
});

/** The control plane and then the load balancer, a node at a time; then the pools, as the cluster's policy says. */
export function upgradeSteps(cloud: Context, cluster: Resource, version: string): Step[] {
  const plan = { version, maxSurge: 0, batchSeconds: SECONDS.upgradeNode };
  const own = ownGroups(cluster.name).map((group) => rollOut({ ...plan, group, maxUnavailable: 1 }));
  const pools = poolsOnPremises(cloud, cluster.name).map((pool) =>
    rollOut({ ...plan, group: fleetKey(pool.name), pool: pool.name, maxUnavailable: batchSize(cloud, pool) }),
  );
  return [
    countNodes(0, version),
    ...own,
    ...(cluster.upgradePolicy?.policy === 'CONCURRENT' ? [together(pools)] : pools),
  ];
}

/** Puts the pools back in service after an upgrade that stopped part of the way. */
export function abandonUpgrade(cloud: Context, cluster: string): void {
  for (const node of allNodes(cloud, cluster))
    if (node.state === 'upgrading') saveNode(cloud, { ...node, state: 'ready' });
  for (const { name } of poolsOnPremises(cloud, cluster)) movePool(cloud, name, 'RECONCILING', 'RUNNING');
}
