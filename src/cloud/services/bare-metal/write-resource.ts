import { parentName, shortName } from '../../../api/resource-name.ts';
import { toTimestamp } from '../../../api/time.ts';
import { parkedControlPlanes } from '../../fleet/control-planes.ts';
import type { Context } from '../../kernel/context.ts';
import { uuid } from '../../kernel/ids.ts';
import { applyMask, withoutOutputs } from '../../kernel/methods/apply-mask.ts';
import { checkEtag } from '../../kernel/methods/etag.ts';
import { checkId, checkParent, checkPremisesFree } from './checks/check-name.ts';
import { checkResource } from './checks/check-resource.ts';
import { type Findings, newFindings } from './checks/findings.ts';
import { changeSteps, installSteps, type Steps, versionFor } from './lifecycle.ts';
import { machinesOf } from './machine-groups.ts';
import { addressSet } from './address-set.ts';
import { join } from './membership.ts';
import { finishedWork, type LongRunning, refuseConflicts, startWork, type Work } from './operations.ts';
import { preflightError, runPreflight } from './preflight.ts';
import { allNodes, reserveNodes } from './resource-nodes.ts';
import {
  ADMIN_CLUSTER,
  fleetKey,
  NODE_POOL,
  type Resource,
  type ResourceType,
  typeOf,
  USER_CLUSTER,
} from './resources.ts';
import { isInstalled, saveInState, viewOf } from './status.ts';
import { premisesKey, unenrolledClusters } from './unenrolled.ts';
import { withDefaults } from './with-defaults.ts';

type Body = Omit<Resource, 'name'> & { name?: string };

interface CreateOptions {
  parent?: string;
  validateOnly?: boolean;
  allowPreflightFailure?: boolean;
}

interface UpdateOptions {
  updateMask?: string;
  validateOnly?: boolean;
  allowMissing?: boolean;
}

function withValidation(resource: Resource, scenario: 'CREATE' | 'UPDATE', { warnings }: Findings): Resource {
  if (typeOf(resource.name) === NODE_POOL) return resource;
  return { ...resource, validationCheck: { scenario, status: { result: warnings } } };
}

function dryRun(cloud: Context, work: Work, resource: Resource, machines: string[]): LongRunning {
  const failures = runPreflight(cloud, resource, machines);
  return finishedWork(cloud, work, failures.length ? preflightError(resource, failures) : resource);
}

function begin(cloud: Context, work: Work, resource: Resource, { steps, abort }: Steps): LongRunning {
  saveInState(cloud, resource, isInstalled(resource) ? 'RECONCILING' : 'PROVISIONING');
  reserveNodes(cloud, resource, versionFor(cloud, resource));
  return startWork(cloud, work, steps, abort);
}

export function createResource(
  cloud: Context,
  type: ResourceType,
  id: string | undefined,
  body: Body | undefined,
  { parent = '', validateOnly, allowPreflightFailure = false }: CreateOptions,
): LongRunning {
  const name = `${parent}/${type.plural}/${checkId(type, id, 'create')}`;
  const findings = newFindings(cloud.world.bareMetal);
  const work: Work = { verb: 'create', type: 'CREATE', target: name, findings };
  cloud.store.requireAbsent(type.collection, name);
  refuseConflicts(cloud, work);
  checkParent(cloud, name);

  const given = withDefaults({ ...withoutOutputs(type, body), name });
  checkResource(cloud, undefined, given, findings);
  const resource = withValidation(given, 'CREATE', findings);
  if (type !== NODE_POOL) resource.localName = id;
  if (type === USER_CLUSTER) resource.localNamespace = `cluster-${id}`;
  checkPremisesFree(cloud, resource);
  const machines = machinesOf(resource);
  if (validateOnly) return dryRun(cloud, work, resource, machines);

  Object.assign(resource, { uid: uuid(), createTime: toTimestamp(cloud.now) });
  if (type !== NODE_POOL) cloud.runtime.admit(cloud, fleetKey(name));
  if (type !== NODE_POOL) resource.fleet = { membership: join(cloud, name) };
  // The API cannot delete an admin cluster, so installing one again in its name is the only way to start afresh.
  if (type === ADMIN_CLUSTER) {
    cloud.store.delete(unenrolledClusters, premisesKey(cloud, resource));
    cloud.store.delete(parkedControlPlanes, premisesKey(cloud, resource));
  }
  return begin(cloud, work, resource, installSteps(resource, machines, allowPreflightFailure));
}

/** A change checks the machines that it adds. An upgrade checks all that stay, unless they are in maintenance. */
function machinesToCheck(cloud: Context, before: Resource, after: Resource, isUpgrade: boolean): string[] {
  const [old, listed] = [new Set(machinesOf(before)), machinesOf(after)];
  const added = listed.filter((address) => !old.has(address));
  if (!isUpgrade) return added;
  const workers = allNodes(cloud, after.name).flatMap(({ address }) => (old.has(address) ? [] : [address]));
  const inMaintenance = addressSet(after.maintenanceConfig?.maintenanceAddressCidrBlocks);
  return [...new Set([...added, ...[...listed, ...workers].filter((address) => !inMaintenance(address))])];
}

export function updateResource(
  cloud: Context,
  body: Body | undefined,
  { updateMask, validateOnly, allowMissing }: UpdateOptions,
): LongRunning {
  const name = body?.name ?? '';
  const type = typeOf(name);
  if (allowMissing && !cloud.store.get(type.collection, name))
    return createResource(cloud, type, shortName(name), body, { parent: parentName(name), validateOnly });
  const before = cloud.store.require(type.collection, name);
  checkEtag(body?.etag, viewOf(cloud, before).etag, name);

  const patched = withDefaults(applyMask(type, before, { ...body, name }, updateMask, 'populated'));
  const installed = isInstalled(before);
  const version = patched.bareMetalVersion;
  const upgradeTo = installed && version !== before.status?.version ? version : undefined;
  const findings = newFindings(cloud.world.bareMetal);
  const work: Work = { verb: 'update', type: upgradeTo ? 'UPGRADE' : 'UPDATE', target: name, findings };
  refuseConflicts(cloud, work);
  checkResource(cloud, before, patched, findings);

  const after = withValidation(patched, 'UPDATE', findings);
  const machines = installed ? machinesToCheck(cloud, before, after, Boolean(upgradeTo)) : machinesOf(after);
  if (validateOnly) return dryRun(cloud, work, after, machines);
  // Patching a cluster that never came up tries its installation again.
  const steps = installed
    ? changeSteps(cloud, before, after, machines, upgradeTo)
    : installSteps(after, machines, true);
  return begin(cloud, work, after, steps);
}
