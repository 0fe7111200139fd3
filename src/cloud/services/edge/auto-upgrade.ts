import { invalidField } from '../../../api/api-error.ts';
import { defineAutoUpgrades } from '../../fleet/auto-upgrades.ts';
import { compareVersions, newestFirst } from '../../fleet/versions.ts';
import type { Context } from '../../kernel/context.ts';
import { runningOperations } from '../../kernel/operations/operation.ts';
import { clusters, type EdgeCluster } from './collections.ts';
import { edgeOperations } from './edge-api.ts';
import { toSchedule } from './maintenance-policy.ts';
import { defaultVersion, recordRelease } from './releases.ts';
import { startUpgrade } from './upgrade.ts';

function isBehind(
  cloud: Context,
  { releaseChannel, controlPlaneVersion = '', nodeVersion = controlPlaneVersion }: EdgeCluster,
): boolean {
  const channel = defaultVersion(cloud);
  return (
    releaseChannel === 'REGULAR' &&
    [controlPlaneVersion, nodeVersion].some((version) => compareVersions(version, channel) < 0)
  );
}

export const bookUpgrade = defineAutoUpgrades('edge/autoUpgrades', {
  running: (cloud, name) => runningOperations(cloud, edgeOperations.service, name),
  pending(cloud, name) {
    const cluster = cloud.store.get(clusters, name);
    if (!cluster || !isBehind(cloud, cluster)) return [];
    const [version = ''] = newestFirst([cluster.controlPlaneVersion!, defaultVersion(cloud)]);
    return [
      {
        schedule: toSchedule(cluster.maintenancePolicy),
        start: () => startUpgrade(cloud, cluster, { version, automatic: true }),
      },
    ];
  },
});

export function publishRelease(cloud: Context, channel: string, version: string): number {
  if (channel !== 'REGULAR') throw invalidField('channel', 'Edge Container has only REGULAR');
  recordRelease(cloud, version);
  const behind = cloud.store.list(clusters, '').filter((cluster) => isBehind(cloud, cluster));
  for (const { name } of behind) bookUpgrade(cloud, name, 'now');
  return behind.length;
}
