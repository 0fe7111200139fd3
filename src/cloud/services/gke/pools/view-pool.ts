import type { NodePool, NodePool_UpdateInfo } from '../../../../api/generated/container.v1beta1.ts';
import { parseCidr, rangeSize } from '../../../../api/ip-range.ts';
import { parentName } from '../../../../api/resource-name.ts';
import { toTimestamp } from '../../../../api/time.ts';
import type { Context } from '../../../kernel/context.ts';
import { etagOf } from '../../../kernel/methods/etag.ts';
import { runningOperations } from '../../../kernel/operations/operation.ts';
import { linkTo } from '../names.ts';
import { shortfalls } from '../nodes/fill-pool.ts';
import { managerLink } from '../nodes/instances.ts';
import { stockout } from '../nodes/zone-capacity.ts';
import { conditionOf, SERVICE, STOCKOUT } from '../operations.ts';
import { poolsOf, sizeOf, type StoredPool } from '../stored.ts';

/** The share of a pod range that the nodes of these pools hold, to four places as GKE gives it. */
export function utilizationOf(siblings: StoredPool[], cidr: string | undefined): number {
  const range = parseCidr(cidr ?? '');
  if (!range) return 0;
  const used = siblings
    .filter(({ settings }) => settings.networkConfig?.podIpv4CidrBlock === cidr)
    .reduce((sum, pool) => sum + sizeOf(pool) * 2 ** (32 - pool.settings.podIpv4CidrSize!), 0);
  return Math.round((used / Number(rangeSize(range))) * 1e4) / 1e4;
}

/** Whether something that is neither being made nor deleted has an operation running on it. */
export const isReconciling = (cloud: Context, name: string, status: string | undefined): boolean =>
  status !== 'PROVISIONING' && status !== 'STOPPING' && runningOperations(cloud, SERVICE, name).length > 0;

function updateInfoOf(pool: StoredPool): NodePool_UpdateInfo | undefined {
  if (!pool.upgrade?.blueGreen) return undefined;
  const { phase, deleteAt } = pool.upgrade.blueGreen;
  const links = (green: boolean): string[] =>
    pool.groups.filter((group) => !!group.green === green).map((group) => managerLink(pool, group));
  return {
    blueGreenInfo: {
      phase,
      blueInstanceGroupUrls: links(false),
      greenInstanceGroupUrls: links(true),
      greenPoolVersion: pool.upgrade.target.version,
      bluePoolDeletionStartTime: deleteAt === undefined ? undefined : toTimestamp(deleteAt),
    },
  };
}

/** `siblings` are all the pools of its cluster. */
export function viewPool(cloud: Context, pool: StoredPool, siblings = poolsOf(cloud, parentName(pool.name))): NodePool {
  const { name, settings, groups } = pool;
  const shortIn = settings.bestEffortProvisioning?.enabled ? cloud.store.get(shortfalls, name)?.zones : undefined;
  const view: NodePool = {
    ...settings,
    status: isReconciling(cloud, name, settings.status) ? 'RECONCILING' : settings.status,
    conditions:
      settings.conditions ?? shortIn?.map((zone) => conditionOf({ ...stockout(zone).toStatus(), reason: STOCKOUT })),
    instanceGroupUrls: groups.map((group) => managerLink(pool, group)),
    updateInfo: updateInfoOf(pool),
  };
  const podIpv4RangeUtilization = utilizationOf(siblings, settings.networkConfig?.podIpv4CidrBlock);
  // The etag comes first, since the use of a shared range and the version of the API are not the pool's own.
  view.etag = etagOf(view);
  view.networkConfig = { ...settings.networkConfig, podIpv4RangeUtilization };
  view.selfLink = linkTo(cloud, name);
  return view;
}
