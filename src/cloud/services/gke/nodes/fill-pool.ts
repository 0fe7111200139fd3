import { ApiError } from '../../../../api/api-error.ts';
import type { Node } from '../../../fleet/nodes.ts';
import type { Context } from '../../../kernel/context.ts';
import { runningOperations } from '../../../kernel/operations/operation.ts';
import { defineCollection } from '../../../kernel/store/collection.ts';
import { SERVICE } from '../operations.ts';
import { type NodeGroup, pools, sizeOf, type StoredPool } from '../stored.ts';
import { showTarget } from './instances.ts';
import { addNode } from './node-groups.ts';
import { hasRoom, roomKey, stockout } from './zone-capacity.ts';

const BUSY_RETRY_MS = 600_000;

/** By pool: the zones in which a best-effort pool still lacks nodes. */
export const shortfalls = defineCollection<{ zones: string[]; retryAt?: number }>({
  id: 'gke/shortfalls',
  noun: 'shortfall',
  uses: ({ zones }) => zones.map(roomKey),
  onUsedChange: (cloud, { zones }, name) => cloud.store.put(shortfalls, name, { zones, retryAt: cloud.now }),
  dueAt: ({ retryAt }) => retryAt,
  onDue(cloud, { zones }, name) {
    const pool = cloud.store.require(pools, name);
    if (pool.settings.status === 'PROVISIONING' || runningOperations(cloud, SERVICE, name).length)
      return cloud.store.put(shortfalls, name, { zones, retryAt: cloud.now + BUSY_RETRY_MS });
    try {
      fillAsFarAsRoom(cloud, pool, pool.groups, 'ready');
    } catch (error) {
      if (!(error instanceof ApiError)) throw error;
      // It has run out of addresses, which more room will not cure.
      cloud.store.delete(shortfalls, name);
    }
  },
});

/** Gives the zones that ran out. */
function fillAsFarAsRoom(cloud: Context, pool: StoredPool, groups: NodeGroup[], state: Node['state']): string[] {
  for (const group of groups) showTarget(cloud, pool, group);
  for (const group of groups)
    while (group.size < group.target && hasRoom(cloud, group.zone)) addNode(cloud, pool, group, state);
  const zones = groups.filter(({ size, target }) => size < target).map(({ zone }) => zone);
  if (zones.length && pool.settings.bestEffortProvisioning?.enabled) cloud.store.put(shortfalls, pool.name, { zones });
  else cloud.store.delete(shortfalls, pool.name);
  return zones;
}

/** Makes the nodes that groups lack. A best-effort pool that has its minimum gets the rest when there is room. */
export function fillPool(cloud: Context, pool: StoredPool, state: Node['state'], groups = pool.groups): void {
  const [short] = fillAsFarAsRoom(cloud, pool, groups, state);
  const { enabled, minProvisionNodes = 0 } = pool.settings.bestEffortProvisioning ?? {};
  if (!short || (enabled && sizeOf(pool) >= minProvisionNodes && !groups.some(({ green }) => green))) return;
  cloud.store.delete(shortfalls, pool.name);
  throw stockout(short);
}
