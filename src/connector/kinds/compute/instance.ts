import { call, defineKind } from '../kind.ts';
import { computeKind, inZone, observed } from './compute-kind.ts';
import { addressReference, linked, policyReference, templateReference } from './compute-references.ts';
import { lookUpImages } from './images.ts';
import { diskFields, joinDisks, splitDisks, withBootDiskOrigin } from './instance-disks.ts';
import { ALLOW_STOPPING, instanceCall, instanceUpdates, START_AGAIN, startCall } from './instance-updates.ts';
import { duration, machineFields, machineToApi, prepareMachine, startupScriptOf } from './machine-fields.ts';
import { makerOfMachine } from './makers.ts';

const PASSING_STATES = ['PENDING', 'PROVISIONING', 'STAGING', 'PENDING_STOP', 'STOPPING', 'SUSPENDING', 'REPAIRING'];

export const instance = defineKind({
  ...computeKind,
  kind: 'ComputeInstance',
  name: 'projects/{project}/zones/{location}/instances/{id}',
  get: 'compute.beta/Instances.Get',
  labels: 'labels',
  annotations: { [ALLOW_STOPPING]: ['true', 'false'] },
  spec: {
    zone: { identity: 'location', required: true },
    ...machineFields,
    ...diskFields,
    '{deletionProtection,description,hostname}': {},
    desiredStatus: { virtual: true, values: ['RUNNING', 'TERMINATED'], writtenOnly: true },
    instanceTemplateRef: { virtual: true, ref: templateReference, createOnly: true },
    machineType: linked('machineTypes'),
    'guestAccelerator.type': { ...linked('acceleratorTypes'), api: 'acceleratorType', required: true },
    'networkInterface.networkIpRef': { virtual: true, ref: addressReference },
    params: { createOnly: true, fields: { resourceManagerTags: {} } },
    resourcePolicies: { ref: policyReference, set: true },
    'scheduling.localSsdRecoveryTimeout': duration,
  },
  status: {
    '{cpuPlatform,labelFingerprint,selfLink}': {},
    currentStatus: { api: 'status' },
    instanceId: { api: 'id', type: 'string' },
    metadataFingerprint: { api: 'metadata.fingerprint' },
    tagsFingerprint: { api: 'tags.fingerprint' },
    ...observed('cpuPlatform,lastStartTimestamp,lastStopTimestamp,networkInterfaces,status,statusMessage'),
  },

  async read(subject, transport) {
    const { identity } = subject;
    const asRead = await transport.call('compute.beta/Instances.Get', { ...inZone(identity), instance: identity.id });
    return { ...(await withBootDiskOrigin(asRead, subject, transport)), asRead };
  },
  lookUp: lookUpImages,
  create: ({ identity, spec, body }) =>
    call('compute.beta/Instances.Insert', {
      ...inZone(identity),
      sourceInstanceTemplate: spec.instanceTemplateRef as string | undefined,
      // A list of disks would replace the template's, boot disk and all, so those to attach are left to an update.
      instanceResource: { ...body, name: identity.id, disks: spec.bootDisk ? body.disks : undefined },
    }),
  updates: instanceUpdates,
  delete: (subject) => instanceCall('Delete', subject),
  followUps: { [START_AGAIN]: (context) => (context.live.status === 'TERMINATED' ? startCall(context) : undefined) },

  prepare(subject, report) {
    const { spec } = subject;
    prepareMachine(subject, report);
    if (spec.scratchDisk && !spec.bootDisk) report('scratchDisk', 'can be given only with spec.bootDisk');
    if ('instanceTemplateRef' in spec) return;
    for (const name of ['bootDisk', 'machineType', 'networkInterface'])
      if (!(name in spec)) report(name, 'is required, unless there is a spec.instanceTemplateRef');
  },
  fromApi: (live) => ({
    ...live,
    ...splitDisks(live),
    desiredStatus: live.status,
    metadataStartupScript: startupScriptOf(live),
  }),
  toApi(body, { spec, identity }) {
    machineToApi(body, spec);
    body.disks = joinDisks(body, identity);
  },
  health: ({ status = '' }) =>
    PASSING_STATES.includes(status) ? { state: 'busy', message: `the instance is ${status}` } : undefined,
  exporting: {
    madeBy: ({ live }) => makerOfMachine(live),
    adjust({ spec, live }) {
      if (live.status === 'TERMINATED') spec.desiredStatus = live.status;
    },
  },
});
