import { invalidField } from '../../../../api/api-error.ts';
import type { MaintenanceExclusionOptions_Scope as Scope } from '../../../../api/generated/container.v1beta1.ts';
import { defineAutoUpgrades, type PendingUpgrade } from '../../../fleet/auto-upgrades.ts';
import { compareVersions, minorOf } from '../../../fleet/versions.ts';
import type { Context } from '../../../kernel/context.ts';
import { maintenanceSchedule } from '../clusters/maintenance-policy.ts';
import { updateCluster } from '../clusters/update-cluster.ts';
import { templateOf } from '../nodes/node-template.ts';
import { type Details, operationsOn, startGkeOperation, markAutomatic } from '../operations.ts';
import { abortPoolOperation } from '../pools/pool-steps.ts';
import { nodeMetrics, upgradeSteps } from '../pools/upgrade-steps.ts';
import { clusters, poolsOf, sizeOf, type StoredCluster, type StoredPool } from '../stored.ts';
import { CHANNELS, channelOf, MAX_NODE_SKEW, offerOf, recordRelease } from '../versions.ts';

/** The exclusions that stop each sort of upgrade. */
const STOPPED_BY = {
  controlPlanePatch: ['NO_UPGRADES'],
  nodePatch: ['NO_UPGRADES', 'NO_MINOR_OR_NODE_UPGRADES'],
  minor: ['NO_UPGRADES', 'NO_MINOR_OR_NODE_UPGRADES', 'NO_MINOR_UPGRADES'],
} satisfies Record<string, Scope[]>;

/** Nodes follow their control plane. A blue-green upgrade that someone has paused is theirs to finish. */
function poolUpgrade(
  cloud: Context,
  { settings: cluster, rotations }: StoredCluster,
  pool: StoredPool,
): PendingUpgrade[] {
  const [initialVersion, targetVersion] = [pool.settings.version!, cluster.currentMasterVersion!];
  if (
    !pool.settings.management?.autoUpgrade ||
    pool.upgrade?.blueGreen ||
    compareVersions(initialVersion, targetVersion) >= 0
  )
    return [];
  const stoppedBy = minorOf(initialVersion) < minorOf(targetVersion) ? STOPPED_BY.minor : STOPPED_BY.nodePatch;
  const start: PendingUpgrade['start'] = () => {
    const next = { ...pool.settings, version: targetVersion };
    const details: Details = {
      metrics: nodeMetrics(sizeOf(pool), 0),
      versions: { initialVersion, targetVersion },
      stoppedBy,
    };
    const steps = upgradeSteps(pool, next, templateOf(next, rotations));
    return markAutomatic(
      cloud,
      pool.name,
      startGkeOperation(cloud, {
        verb: 'UPGRADE_NODES',
        target: pool.name,
        steps,
        abort: abortPoolOperation(0),
        details,
      }),
    );
  };
  return [{ schedule: maintenanceSchedule(cluster.maintenancePolicy, stoppedBy), start }];
}

/** The next minor version on the way to the channel's target, and the newest patch, for when an exclusion stops that. */
function controlPlaneUpgrades(cloud: Context, stored: StoredCluster, pools: StoredPool[]): PendingUpgrade[] {
  const current = stored.settings.currentMasterVersion!;
  const { versions, upgradeTarget } = offerOf(cloud, channelOf(stored.settings));
  const ahead = versions.filter(
    (version) => compareVersions(version, current) > 0 && compareVersions(version, upgradeTarget) <= 0,
  );
  return [minorOf(current) + 1, minorOf(current)].flatMap((minor) => {
    const version = ahead.find((candidate) => minorOf(candidate) === minor);
    if (!version || pools.some(({ settings }) => minor - minorOf(settings.version!) > MAX_NODE_SKEW)) return [];
    return {
      schedule: maintenanceSchedule(
        stored.settings.maintenancePolicy,
        minor > minorOf(current) ? STOPPED_BY.minor : STOPPED_BY.controlPlanePatch,
      ),
      start: () => markAutomatic(cloud, stored.name, updateCluster(cloud, stored, { desiredMasterVersion: version })),
    };
  });
}

function pending(cloud: Context, name: string): PendingUpgrade[] {
  const stored = cloud.store.get(clusters, name);
  if (stored?.settings.status !== 'RUNNING' || stored.rotating) return [];
  const pools = poolsOf(cloud, name);
  const upgrades = [
    ...pools.flatMap((pool) => poolUpgrade(cloud, stored, pool)),
    ...controlPlaneUpgrades(cloud, stored, pools),
  ];
  // Nothing moves while a two-step upgrade soaks.
  const soak = stored.emulatingUntil ? [{ start: 0, end: stored.emulatingUntil + 1000 }] : [];
  for (const { schedule } of upgrades) schedule.exclusions.push(...soak);
  return upgrades;
}

export const bookUpgrade = defineAutoUpgrades('gke/autoUpgrades', { pending, running: operationsOn });

export function publishRelease(cloud: Context, named: string, version: string): number {
  const channel = CHANNELS.find((known) => known === named);
  if (!channel && named !== 'NONE') throw invalidField('channel', `must be ${CHANNELS.join(', ')} or NONE`);
  recordRelease(cloud, channel, version);
  const isBehind = ({ settings }: StoredCluster): boolean =>
    channelOf(settings) === channel && compareVersions(settings.currentMasterVersion!, version) < 0;
  const behind = cloud.store.list(clusters, '').filter(isBehind);
  for (const { name } of behind) bookUpgrade(cloud, name, 'now');
  return behind.length;
}
