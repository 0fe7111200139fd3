import { nextAllowed } from '../../fleet/maintenance.ts';
import { compareVersions, oldestOf } from '../../fleet/versions.ts';
import type { Context } from '../../kernel/context.ts';
import { runningOperations } from '../../kernel/operations/operation.ts';
import { type Collection, defineCollection } from '../../kernel/store/collection.ts';
import { clusters, type EdgeCluster } from './collections.ts';
import { edgeOperations } from './edge-api.ts';
import { toSchedule } from './maintenance-policy.ts';
import { defaultVersion } from './releases.ts';
import { startUpgrade } from './upgrade.ts';

/** A cluster that joins the channel behind its version is left alone for this long, as is one that is busy. */
const GRACE_MS = 86_400_000;

/** When each cluster that is behind its channel is next looked at. */
const autoUpgrades: Collection<{ at: number }> = defineCollection({
  id: 'edge/autoUpgrades',
  noun: 'automatic upgrade',
  dueAt: ({ at }) => at,
  onDue(cloud, _, name) {
    cloud.store.delete(autoUpgrades, name);
    const cluster = cloud.store.get(clusters, name);
    if (!cluster || !isBehind(cloud, cluster)) return;
    const open = nextAllowed(toSchedule(cluster.maintenancePolicy), cloud.now)?.start === cloud.now;
    if (open && !runningOperations(cloud, edgeOperations.service, name).length) {
      startUpgrade(cloud, cluster, { version: channelTarget(cloud, cluster), automatic: true });
    }
    // If that upgrade fails or could not start, this tries again.
    planAutoUpgrade(cloud, cluster, open ? GRACE_MS : 0);
  },
});

function channelTarget(cloud: Context, { controlPlaneVersion = '' }: EdgeCluster): string {
  return compareVersions(controlPlaneVersion, defaultVersion(cloud)) > 0 ? controlPlaneVersion : defaultVersion(cloud);
}

function isBehind(cloud: Context, cluster: EdgeCluster): boolean {
  const oldest = oldestOf([cluster.controlPlaneVersion!, cluster.nodeVersion ?? cluster.controlPlaneVersion!])!;
  return cluster.releaseChannel === 'REGULAR' && compareVersions(oldest, defaultVersion(cloud)) < 0;
}

/** Books a cluster's next automatic upgrade, if it needs one, for the first time that its maintenance policy allows. */
export function planAutoUpgrade(cloud: Context, cluster: EdgeCluster, delayMs = GRACE_MS): void {
  if (!isBehind(cloud, cluster)) return;
  const allowed = nextAllowed(toSchedule(cluster.maintenancePolicy), cloud.now + delayMs);
  if (allowed) cloud.store.put(autoUpgrades, cluster.name, { at: allowed.start });
}
