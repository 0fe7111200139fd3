import type { Cluster, NodePool, VpnConnection } from '../../../api/generated/edgecontainer.v1.ts';
import { toTimestamp } from '../../../api/time.ts';
import { controlPlaneGroup } from '../../fleet/nodes.ts';
import type { Context } from '../../kernel/context.ts';
import { type Collection, defineCollection, keyOf } from '../../kernel/store/collection.ts';
import { followKey, keyUse } from './encryption.ts';

/** Fields beyond the API's are stored but never sent, as replies are cut to the schema. */
export type EdgeCluster = Cluster & { name: string; keyName?: string };
export type EdgePool = NodePool & { name: string; keyName?: string };
export type EdgeVpn = VpnConnection & { name: string; clusterName: string };

const EVENTS_KEPT_MS = 90 * 86_400_000;

const expiryOf = ({ endTime }: { endTime?: string }): number =>
  endTime ? Date.parse(endTime) + EVENTS_KEPT_MS : Number.POSITIVE_INFINITY;

export const clusters: Collection<EdgeCluster> = defineCollection<EdgeCluster>({
  id: 'edge/clusters',
  noun: 'cluster',
  uses: (cluster) => [keyUse(cluster)],
  onUsedChange(cloud, cluster) {
    followKey(cloud, cluster, cluster.controlPlaneEncryption);
    cloud.store.put(clusters, cluster.name, cluster);
  },
  dueAt: ({ maintenanceEvents: [oldest] = [] }) => (oldest?.endTime ? expiryOf(oldest) : undefined),
  onDue(cloud, cluster) {
    cluster.maintenanceEvents = cluster.maintenanceEvents?.filter((event) => expiryOf(event) > cloud.now);
    cloud.store.put(clusters, cluster.name, cluster);
  },
});

export const pools: Collection<EdgePool> = defineCollection<EdgePool>({
  id: 'edge/nodePools',
  noun: 'node pool',
  uses: (pool) => [keyUse(pool)],
  onUsedChange(cloud, pool) {
    followKey(cloud, pool, pool.localDiskEncryption);
    cloud.store.put(pools, pool.name, pool);
  },
});

export const vpnKey = (clusterName: string): string => `vpn-of:${clusterName}`;

export const vpnConnections = defineCollection<EdgeVpn>({
  id: 'edge/vpnConnections',
  noun: 'VPN connection',
  claims: ({ clusterName }) => [vpnKey(clusterName)],
});

/** Stores a resource, with its update time. */
export function save<T extends { name: string; updateTime?: string }>(
  cloud: Context,
  collection: Collection<T>,
  resource: T,
): void {
  resource.updateTime = toTimestamp(cloud.now);
  cloud.store.put(collection, resource.name, resource);
}

export const poolsOf = (cloud: Context, clusterName: string): EdgePool[] =>
  cloud.store.list(pools, `${clusterName}/nodePools/`);

export const poolGroup = (poolName: string): string => keyOf(pools, poolName);

export const clusterKey = (clusterName: string): string => keyOf(clusters, clusterName);

export const controlPlaneOf = (clusterName: string): string => controlPlaneGroup(clusterKey(clusterName));
