import { ApiError } from '../../../../api/api-error.ts';
import type { Context } from '../../../kernel/context.ts';
import { isDown, type Outage } from '../../../kernel/faults/fault.ts';
import { notifyUsers, usersIn } from '../../../kernel/references.ts';
import { keyOf } from '../../../kernel/store/collection.ts';
import { isZone } from '../../compute/for-clusters.ts';
import { STOCKOUT } from '../operations.ts';
import { pools, poolsInZoneKey } from '../stored.ts';

const zones = { id: 'gke/zones', noun: 'zone' };

/** The key that something uses to hear when a zone may have room again. */
export const roomKey = (zone: string): string => keyOf(zones, zone);

export const announceRoom = (cloud: Context, zone: string): void => notifyUsers(cloud, zones, zone);

export function hasRoom(cloud: Context, zone: string): boolean {
  if (isDown(cloud, 'STOCKOUT', zone)) return false;
  const capacity = cloud.world.gke.zoneCapacity[zone];
  if (capacity === undefined) return true;
  const groups = usersIn(cloud, pools, poolsInZoneKey(zone)).flatMap((pool) => pool.groups);
  return groups.reduce((sum, group) => sum + (group.zone === zone ? group.size : 0), 0) < capacity;
}

/** It holds for every project, and Compute refuses new instances too. */
export const zoneStockout: Outage = {
  find: (_cloud, text) => (isZone(text) ? [text] : []),
  onChange: announceRoom,
};

export function stockout(zone: string): ApiError {
  const message = `[${STOCKOUT}]: The zone '${zone}' does not have enough resources available to fulfill the request.`;
  return new ApiError('RESOURCE_EXHAUSTED', message, { reason: STOCKOUT });
}
