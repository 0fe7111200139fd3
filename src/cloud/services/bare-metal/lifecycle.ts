import { awaitRuntime } from '../../fleet/control-planes.ts';
import { awaitDrain } from '../../fleet/drain.ts';
import { moveNodes, removeNode } from '../../fleet/nodes.ts';
import { newestFirst } from '../../fleet/versions.ts';
import type { Context } from '../../kernel/context.ts';
import type { Operation } from '../../kernel/operations/operation.ts';
import { defineAction, type Step } from '../../kernel/operations/step.ts';
import { SECONDS } from './durations.ts';
import { applyMaintenance, drainStep } from './maintenance.ts';
import { eraseResource } from './remove-resource.ts';
import { preflightSteps } from './preflight.ts';
import { currentStage, endStage, stageStep } from './progress.ts';
import { ownGroups, ownNodes, settleNodes, unlistedNodes } from './resource-nodes.ts';
import { clusterNameOf, clusterOf, fleetKey, NODE_POOL, requireResource, type Resource, typeOf } from './resources.ts';
import { saveInState, viewOf } from './status.ts';
import { abandonUpgrade, upgradeSteps } from './upgrade.ts';

export interface Steps {
  steps: Step[];
  abort: Step;
}

const targetOf = (cloud: Context, { target }: Operation): Resource => requireResource(cloud, target);

/** The version that a resource's new machines get: its cluster's, or for an admin cluster that names none, the newest. */
export function versionFor(cloud: Context, resource: Resource): string {
  const { bareMetalVersion, status } = clusterOf(cloud, resource);
  return bareMetalVersion ?? status?.version ?? newestFirst(cloud.world.bareMetal.versions)[0]!;
}

/** Ends an operation with its target running, and as its response. */
export function succeed(cloud: Context, operation: Operation, resource: Resource): void {
  endStage(cloud, operation, 'SUCCEEDED');
  const running = saveInState(cloud, resource, 'RUNNING');
  operation.response = { type: typeOf(resource.name).type, value: viewOf(cloud, running) };
}

const startNodes = defineAction('bare-metal/start-nodes', (cloud, _: void, { target }) => {
  for (const group of ownGroups(target)) moveNodes(cloud, group, 'provisioning', 'ready');
});

const settle = defineAction('bare-metal/settle', (cloud, _: void, operation) => {
  const resource = targetOf(cloud, operation);
  return (
    awaitDrain(cloud, unlistedNodes(cloud, resource), operation) ??
    settleNodes(cloud, resource, versionFor(cloud, resource))
  );
});

const finish = defineAction('bare-metal/finish', (cloud, _: void, operation) => {
  const resource = targetOf(cloud, operation);
  const catchingUp = awaitRuntime(cloud, fleetKey(clusterNameOf(resource.name)));
  if (catchingUp) return catchingUp;
  const endpoint = resource.loadBalancer?.vipConfig?.controlPlaneVip;
  return succeed(cloud, operation, {
    ...resource,
    endpoint,
    status: { ...resource.status, version: versionFor(cloud, resource) },
  });
});

const abortInstall = defineAction<{ keep: boolean }>('bare-metal/abort-install', (cloud, { keep }, operation) => {
  const resource = targetOf(cloud, operation);
  const untouched = currentStage(operation)?.stage === 'PREFLIGHT_CHECK';
  endStage(cloud, operation, 'FAILED');
  if (typeOf(resource.name) === NODE_POOL || (untouched && !keep)) return eraseResource(cloud, resource);
  for (const node of ownNodes(cloud, resource.name)) removeNode(cloud, node);
  saveInState(cloud, resource, 'ERROR', operation.error?.message);
});

/** Brings up a cluster or a pool. With `keep`, a cluster's record outlives a failed preflight check. */
export function installSteps({ name }: Resource, machines: string[], keep: boolean): Steps {
  const steps = [
    ...preflightSteps(machines),
    stageStep('CONFIGURE', SECONDS.configure),
    stageStep('DEPLOY', typeOf(name) === NODE_POOL ? SECONDS.deployPool : SECONDS.deployCluster),
    startNodes(0),
    drainStep(name),
    stageStep('HEALTH_CHECK', SECONDS.healthCheck),
    finish(0),
  ];
  return { steps, abort: abortInstall(0, { keep }) };
}

/** The old settings come back, so that a client which compares them with its own will try the change again. */
const abortChange = defineAction<Resource>('bare-metal/abort-change', (cloud, before, operation) => {
  endStage(cloud, operation, 'FAILED');
  const { validationCheck } = targetOf(cloud, operation);
  const restored = saveInState(cloud, { ...before, validationCheck }, 'RUNNING');
  if (operation.details.type === 'UPGRADE') abandonUpgrade(cloud, before.name);
  settleNodes(cloud, restored, versionFor(cloud, restored));
  applyMaintenance(cloud, before.name, 'drained');
});

/** Changes a running cluster or pool, and upgrades a cluster if a version is given. */
export function changeSteps(
  cloud: Context,
  before: Resource,
  after: Resource,
  machines: string[],
  upgradeTo?: string,
): Steps {
  const steps = [
    ...preflightSteps(machines),
    stageStep('UPDATE', SECONDS.update),
    startNodes(0),
    drainStep(after.name),
    // Machines are let go of late, so that no pool can have taken one that an abort needs back.
    settle(0),
    ...(upgradeTo ? [...upgradeSteps(cloud, after, upgradeTo), stageStep('HEALTH_CHECK', SECONDS.healthCheck)] : []),
    finish(0),
  ];
  return { steps, abort: abortChange(0, before) };
}
