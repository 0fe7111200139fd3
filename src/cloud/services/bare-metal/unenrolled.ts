import type { Context } from '../../kernel/context.ts';
import { defineCollection } from '../../kernel/store/collection.ts';
import type { MetalNode } from './resource-nodes.ts';
import { NODE_POOL, poolPrefix, type Resource } from './resources.ts';

/** A cluster that runs on the premises with no record in the API, as it was when that record went. */
export interface UnenrolledCluster {
  cluster: Resource;
  pools: Resource[];
  nodes: MetalNode[];
}

/** By `premisesKey`. */
export const unenrolledClusters = defineCollection<UnenrolledCluster>({
  id: 'bare-metal/unenrolled-clusters',
  noun: 'unenrolled cluster',
});

/** The pools of enrolled clusters that have no record, by the name that they would have. Their nodes still serve. */
export const unenrolledPools = defineCollection<Resource>({
  id: 'bare-metal/unenrolled-pools',
  noun: 'unenrolled node pool',
});

/** What identifies a cluster outside the API: an admin cluster's membership, or a user cluster's name on its admin cluster. */
export function premisesKey(
  cloud: Context,
  { adminClusterMembership, localName, fleet }: Omit<Resource, 'name'>,
): string {
  return cloud.projects.withNumber(
    adminClusterMembership ? `${adminClusterMembership}/${localName}` : fleet!.membership!,
  );
}

export function poolsOnPremises(cloud: Context, cluster: string): Resource[] {
  return [NODE_POOL.collection, unenrolledPools].flatMap((pools) => cloud.store.list(pools, poolPrefix(cluster)));
}
