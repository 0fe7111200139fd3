import { ApiError, invalidField } from '../../../api/api-error.ts';
import type {
  CreateClusterRequest,
  DeleteClusterRequest,
  UpdateClusterRequest,
} from '../../../api/generated/edgecontainer.v1.ts';
import { sameJson } from '../../../api/json.ts';
import { projectOf, shortName } from '../../../api/resource-name.ts';
import { toTimestamp } from '../../../api/time.ts';
import { clusterAuthority } from '../../fleet/authority.ts';
import { awaitRuntime, endWhenGone, removeControlPlane } from '../../fleet/control-planes.ts';
import { moveNodes, nodesOf, removeNode } from '../../fleet/nodes.ts';
import type { Context } from '../../kernel/context.ts';
import { digest } from '../../kernel/ids.ts';
import { applyMask, withoutOutputs } from '../../kernel/methods/apply-mask.ts';
import { cancelOperation, refuseIfBusy, runningOperations, signal } from '../../kernel/operations/operation.ts';
import { defineAction } from '../../kernel/operations/step.ts';
import { joinFleet, leaveFleet } from '../hub/fleet-membership.ts';
import { bookUpgrade } from './auto-upgrade.ts';
import { checkCluster, checkClusterChange, fillClusterDefaults, fleetProject } from './check-cluster.ts';
import { realEndpointOf } from './cluster-source.ts';
import { clusterChanged, setStatus, settleCluster } from './cluster-status.ts';
import { clusterKey, clusters, controlPlaneOf, type EdgeCluster, poolsOf, save } from './collections.ts';
import { edgeOperations, edgeType, newName, SECONDS } from './edge-api.ts';
import { followKey } from './encryption.ts';
import { awaitConnection } from './outages.ts';
import { placeNodes } from './place-nodes.ts';
import { checkOffered, defaultVersion } from './releases.ts';
import { checkUpgrade, startUpgrade } from './upgrade.ts';
import { disconnectVpnOf } from './vpn-connections.ts';

const linkOf = ({ name }: EdgeCluster): string => `//edgecontainer.googleapis.com/${name}`;

/** From a range kept for documentation, so that a kubeconfig for a modelled cluster points at nobody's machine. */
const modelledEndpoint = (name: string): string =>
  `203.0.113.${1 + (Number.parseInt(digest(name).slice(0, 4), 16) % 254)}`;

function placeControlPlane(cloud: Context, cluster: EdgeCluster): boolean {
  const local = cluster.controlPlane?.local;
  return local !== undefined && placeNodes(cloud, cluster, controlPlaneOf(cluster.name), 'control-plane', local);
}

function warnIfProjectIsShared(cloud: Context, cluster: EdgeCluster): string[] {
  if (!cluster.controlPlane?.local) return [];
  const [other] = cloud.store.scan(clusters, `projects/${projectOf(cluster.name)}/`);
  return other
    ? [`A cluster with a local control plane should have a project to itself, but this one has ${shortName(other[0])}.`]
    : [];
}

function remove(cloud: Context, name: string): void {
  const cluster = cloud.store.require(clusters, name);
  for (const node of nodesOf(cloud, controlPlaneOf(name))) removeNode(cloud, node);
  leaveFleet(cloud, cluster.fleet!.membership!, linkOf(cluster));
  disconnectVpnOf(cloud, name);
  cloud.store.delete(clusters, name);
  removeControlPlane(cloud, clusterKey(name));
  signal(cloud, clusterChanged(name));
}

/** A cluster that never came up goes, so that it can be created again, unless pools already depend on it. */
const abandonCreation = defineAction('edge/abandon-creation', (cloud, _, { target }) => {
  if (poolsOf(cloud, target).length) setStatus(cloud, cloud.store.require(clusters, target), 'ERROR');
  else remove(cloud, target);
});

const comeOnline = defineAction('edge/come-online', (cloud, _, { target }) => {
  moveNodes(cloud, controlPlaneOf(target), 'provisioning', 'ready');
  const starting = awaitRuntime(cloud, clusterKey(target));
  if (starting) return starting;
  const cluster = cloud.store.require(clusters, target);
  cluster.endpoint = modelledEndpoint(target);
  cluster.port = cluster.controlPlane?.local ? 6443 : 443;
  cluster.clusterCaCertificate = clusterAuthority(cloud).certificate;
  cluster.connectionState = { state: 'CONNECTED', updateTime: toTimestamp(cloud.now) };
  return save(cloud, clusters, Object.assign(cluster, realEndpointOf(cloud, target)));
});

export function createCluster(
  cloud: Context,
  { parent = '', clusterId = '', cluster: input }: CreateClusterRequest,
): object {
  const name = newName(parent, 'clusters', clusterId, 'clusterId');
  cloud.store.requireAbsent(clusters, name);
  const cluster: EdgeCluster = {
    ...withoutOutputs(edgeType('Cluster'), input),
    name,
    createTime: toTimestamp(cloud.now),
    status: 'PROVISIONING',
  };
  fillClusterDefaults(cluster);
  const warnings = [...checkCluster(cluster), ...warnIfProjectIsShared(cloud, cluster)];
  if (cluster.targetVersion) {
    if (input?.releaseChannel === 'REGULAR')
      throw invalidField(
        'targetVersion',
        'cannot be given with the REGULAR release channel, which chooses the version',
      );
    if (!input?.releaseChannel)
      warnings.push(
        'With no release channel given the cluster is on REGULAR, which will upgrade it from its target version.',
      );
    checkOffered(cloud, cluster.targetVersion);
  }
  cluster.controlPlaneVersion = cluster.targetVersion ??= defaultVersion(cloud);
  followKey(cloud, cluster, cluster.controlPlaneEncryption);
  placeControlPlane(cloud, cluster);
  cloud.runtime.admit(cloud, clusterKey(name));
  const project = fleetProject(cloud, cluster);
  cluster.fleet!.membership = joinFleet(cloud, {
    project,
    location: 'global',
    id: clusterId,
    clusterLink: linkOf(cluster),
    kind: 'edge',
  });
  save(cloud, clusters, cluster);
  bookUpgrade(cloud, cluster.name, 'after-grace');
  const seconds = cluster.controlPlane?.local ? SECONDS.createLocalCluster : SECONDS.createRemoteCluster;
  const steps = [awaitConnection(0, name), comeOnline(seconds), settleCluster(0, 'RUNNING')];
  return edgeOperations.start(cloud, {
    verb: 'create',
    target: name,
    details: { warnings },
    steps,
    abort: abandonCreation(0),
  });
}

/** A paused automatic upgrade can last for weeks, and must not keep users from moving the window that it waits for. */
function onlyReschedulesUpgrade(cloud: Context, before: EdgeCluster, after: EdgeCluster): boolean {
  const running = runningOperations(cloud, edgeOperations.service, before.name);
  const rest = (cluster: EdgeCluster): object =>
    withoutOutputs(edgeType('Cluster'), { ...cluster, maintenancePolicy: undefined });
  return running.length > 0 && running.every(({ details }) => details.automatic) && sameJson(rest(before), rest(after));
}

export function updateCluster(cloud: Context, { cluster: patch, updateMask }: UpdateClusterRequest): object {
  const before = cloud.store.require(clusters, patch!.name!);
  const cluster = applyMask(edgeType('Cluster'), before, patch, updateMask, 'all');
  fillClusterDefaults(cluster);
  cluster.targetVersion ??= before.targetVersion;
  const warnings = checkCluster(cluster);
  checkClusterChange(cloud, before, cluster);
  const upgrading = cluster.targetVersion !== before.targetVersion;
  if (upgrading) warnings.push(...checkUpgrade(cloud, cluster, cluster.targetVersion));
  const rescheduling = onlyReschedulesUpgrade(cloud, before, cluster);
  if (!rescheduling) refuseIfBusy(cloud, edgeOperations.service, cluster.name);

  followKey(cloud, cluster, cluster.controlPlaneEncryption);
  const moved = !sameJson(before.controlPlane, cluster.controlPlane) && placeControlPlane(cloud, cluster);
  if (moved) warnings.push('The control plane is moving to other machines.');
  setStatus(cloud, cluster, 'RECONCILING');
  bookUpgrade(cloud, cluster.name, 'after-grace');
  if (upgrading)
    return edgeOperations.view(
      startUpgrade(cloud, cluster, { version: cluster.targetVersion!, automatic: false }, warnings),
    );
  const plan = { verb: 'update', target: cluster.name, details: { warnings } };
  if (rescheduling)
    return edgeOperations.start(cloud, { ...plan, steps: [], response: { type: 'Cluster', value: cluster } });
  // Only running the failed work again clears an error.
  const steps = [
    awaitConnection(0, cluster.name),
    settleCluster(moved ? SECONDS.changeNodes : SECONDS.changeSettings, before.status!),
  ];
  return edgeOperations.start(cloud, { ...plan, steps });
}

const removeCluster = defineAction('edge/remove-cluster', (cloud, _, operation) => {
  remove(cloud, operation.target);
  endWhenGone(cloud, clusterKey(operation.target), operation);
});

export function deleteCluster(cloud: Context, { name = '' }: DeleteClusterRequest): object {
  const cluster = cloud.store.require(clusters, name);
  for (const operation of runningOperations(cloud, edgeOperations.service, name)) {
    if (operation.details.automatic) cancelOperation(cloud, operation);
  }
  refuseIfBusy(cloud, edgeOperations.service, name);
  const left = poolsOf(cloud, name).map((pool) => shortName(pool.name));
  if (left.length)
    throw new ApiError('FAILED_PRECONDITION', `${name} still has node pools (${left.join(', ')}); delete them first`);
  setStatus(cloud, cluster, 'DELETING');
  return edgeOperations.start(cloud, {
    verb: 'delete',
    target: name,
    steps: [awaitConnection(0, name), removeCluster(SECONDS.delete)],
  });
}
