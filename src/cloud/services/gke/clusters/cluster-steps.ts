import type { Cluster } from '../../../../api/generated/container.v1beta1.ts';
import { sameJson } from '../../../../api/json.ts';
import { locationOf, shortName } from '../../../../api/resource-name.ts';
import { awaitRuntime, endWhenGone, removeControlPlane } from '../../../fleet/control-planes.ts';
import { moveNodes } from '../../../fleet/nodes.ts';
import type { Context } from '../../../kernel/context.ts';
import { defineAction } from '../../../kernel/operations/step.ts';
import { regionOf } from '../../compute/for-clusters.ts';
import { joinFleet, leaveFleet } from '../../hub/fleet-membership.ts';
import { printedName } from '../names.ts';
import { conditionOf, detailsOf } from '../operations.ts';
import { markRunning, markStopped, removePool } from '../pools/pool-steps.ts';
import {
  clusters,
  fleetGroupOf,
  fleetKeyOf,
  poolsOf,
  requireCluster,
  saveCluster,
  savePool,
  type StoredCluster,
} from '../stored.ts';
import { channelOf } from '../versions.ts';
import { tearDownClusterNetwork } from './cluster-network.ts';

const HUB = '//gkehub.googleapis.com/';

const clusterLink = (name: string): string => `//container.googleapis.com/${printedName(name)}`;

/** Moves a cluster from the fleet that it was in to the one that its settings name. */
export function followFleet(cloud: Context, { name, settings }: StoredCluster, before: Cluster['fleet']): void {
  const { project } = settings.fleet ?? {};
  if (before?.membership && before.project !== project)
    leaveFleet(cloud, before.membership.slice(HUB.length), clusterLink(name));
  if (!project) return;
  const member = { project, location: regionOf(locationOf(name)), id: shortName(name), clusterLink: clusterLink(name) };
  settings.fleet = { ...settings.fleet, membership: HUB + joinFleet(cloud, { ...member, kind: 'gke' }) };
}

/** Stores a change that was checked when its operation began, and carries it to the pools. */
export const commitCluster = defineAction<StoredCluster>('gke/commit-cluster', (cloud, next) => {
  const before = requireCluster(cloud, next.name).settings;
  followFleet(cloud, next, before.fleet);
  saveCluster(cloud, next);
  const moved = !sameJson(before.locations, next.settings.locations);
  const enrolled = channelOf(next.settings) && !channelOf(before);
  for (const pool of moved || enrolled ? poolsOf(cloud, next.name) : []) {
    if (moved) pool.settings.locations = next.settings.locations;
    if (enrolled) pool.settings.management = { ...pool.settings.management, autoUpgrade: true, autoRepair: true };
    savePool(cloud, pool);
  }
  return awaitRuntime(cloud, fleetKeyOf(next.name));
});

/** The stages that GKE reports while it makes a cluster, with how many parts each has. */
const STAGES = { CLUSTER_CONFIGURING: 8, CLUSTER_DEPLOYING: 12, CLUSTER_HEALTHCHECKING: 2 };

export const finishStage = defineAction<keyof typeof STAGES>('gke/finish-stage', (_cloud, stage, operation) => {
  const details = detailsOf(operation);
  details.metrics = { ...details.metrics, [stage]: STAGES[stage], [`${stage}_TOTAL`]: STAGES[stage] };
});

export const startCluster = defineAction('gke/start-cluster', (cloud, _none, { target }) => {
  const stored = requireCluster(cloud, target);
  for (const pool of poolsOf(cloud, target)) moveNodes(cloud, fleetGroupOf(pool), 'provisioning', 'ready');
  const starting = awaitRuntime(cloud, fleetKeyOf(target));
  if (starting) return starting;
  for (const pool of poolsOf(cloud, target)) markRunning(cloud, pool);
  stored.settings.status = 'RUNNING';
  return saveCluster(cloud, stored);
});

export const removeCluster = defineAction('gke/remove-cluster', (cloud, _none, operation) => {
  const { target } = operation;
  const stored = requireCluster(cloud, target);
  for (const pool of poolsOf(cloud, target)) removePool(cloud, pool);
  followFleet(cloud, { ...stored, settings: {} }, stored.settings.fleet);
  cloud.store.delete(clusters, target);
  removeControlPlane(cloud, fleetKeyOf(target));
  tearDownClusterNetwork(cloud, stored);
  endWhenGone(cloud, fleetKeyOf(target), operation);
});

/** A failure shows on the pools that it left unfinished, and on a cluster that was being made or deleted. */
export const abortClusterOperation = defineAction('gke/abort-cluster-operation', (cloud, _none, operation) => {
  const stored = requireCluster(cloud, operation.target);
  for (const pool of poolsOf(cloud, stored.name)) {
    if (pool.groups.some(({ size, target }) => size < target)) markStopped(cloud, pool, operation);
    else if (!pool.settings.conditions) markRunning(cloud, pool);
  }
  if (operation.verb !== 'CREATE_CLUSTER' && operation.verb !== 'DELETE_CLUSTER') return;
  const condition = conditionOf(operation.error!);
  Object.assign(stored.settings, { status: 'ERROR', statusMessage: condition.message, conditions: [condition] });
  saveCluster(cloud, stored);
});
