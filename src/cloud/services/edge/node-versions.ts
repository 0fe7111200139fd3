import { nodesOf } from '../../fleet/nodes.ts';
import { oldestOf } from '../../fleet/versions.ts';
import type { Context } from '../../kernel/context.ts';
import { clusters, type EdgePool, poolGroup, pools, poolsOf, save } from './collections.ts';

/** A cluster's `nodeVersion` is that of its oldest worker, and empty if it has none. */
export function refreshClusterNodeVersion(cloud: Context, clusterName: string): void {
  const cluster = cloud.store.require(clusters, clusterName);
  const nodeVersion = oldestOf(poolsOf(cloud, clusterName).flatMap((pool) => pool.nodeVersion ?? []));
  if (nodeVersion !== cluster.nodeVersion) save(cloud, clusters, Object.assign(cluster, { nodeVersion }));
}

export function refreshNodeVersions(cloud: Context, clusterName: string, pool: EdgePool): void {
  pool.nodeVersion = oldestOf(nodesOf(cloud, poolGroup(pool.name)).map(({ version }) => version));
  save(cloud, pools, pool);
  refreshClusterNodeVersion(cloud, clusterName);
}
