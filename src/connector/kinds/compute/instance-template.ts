import { relativeName, shortName } from '../../../api/resource-name.ts';
import type { FieldRule } from '../field-rule.ts';
import { under } from '../field-table.ts';
import { call, defineKind } from '../kind.ts';
import { cryptoKeyReference, type Reference, serviceAccountReference } from '../reference.ts';
import { computeKind, observed } from './compute-kind.ts';
import { idReference, snapshotReference } from './compute-references.ts';
import { image, lookUpImages } from './images.ts';
import { duration, machineFields, machineToApi, prepareMachine, startupScriptOf } from './machine-fields.ts';
import { makerOfMachine } from './makers.ts';

/** A template has no zone, so it names a zonal disk by its id alone. */
const sourceDiskReference: Reference = {
  kind: 'ComputeDisk',
  canonical: (value) => (value.includes('regions/') ? relativeName(value) : shortName(value)),
};
const resourcePolicies: FieldRule = { ref: idReference('ComputeResourcePolicy'), set: true };

const disk: FieldRule = {
  api: 'disks',
  required: true,
  fields: {
    '{autoDelete,boot,deviceName,interface,mode,type}': {},
    sourceDiskRef: { api: 'source', ref: sourceDiskReference },
    'diskEncryptionKey.kmsKeyRef': { api: 'kmsKeyName', ref: cryptoKeyReference, required: true },
    ...under('initializeParams', {
      '{diskName,diskSizeGb,diskType,labels,provisionedIops}': {},
      resourcePolicies,
      sourceImageRef: image,
      sourceSnapshotRef: { ref: snapshotReference },
      '{sourceImageEncryptionKey,sourceSnapshotEncryptionKey}': {
        fields: {
          kmsKeySelfLinkRef: { api: 'kmsKeyName', ref: cryptoKeyReference, required: true },
          kmsKeyServiceAccountRef: { ref: serviceAccountReference },
        },
      },
    }),
  },
};

export const instanceTemplate = defineKind({
  ...computeKind,
  kind: 'ComputeInstanceTemplate',
  name: 'projects/{project}/global/instanceTemplates/{id}',
  get: 'compute.beta/InstanceTemplates.Get',
  labels: 'properties.labels',
  spec: {
    description: {},
    namePrefix: { identity: 'prefix' },
    region: { virtual: true, createOnly: true, writtenOnly: true },
    ...under('properties', {
      ...machineFields,
      disk,
      resourcePolicies,
      instanceDescription: { api: 'description' },
      machineType: { required: true },
      'guestAccelerator.type': { api: 'acceleratorType', required: true },
      'networkInterface.networkAttachment': {},
      'scheduling.localSsdRecoveryTimeout': { ...duration, list: true },
    }),
  },
  status: {
    selfLink: {},
    selfLinkUnique: { virtual: true },
    metadataFingerprint: { api: 'properties.metadata.fingerprint' },
    tagsFingerprint: { api: 'properties.tags.fingerprint' },
    ...observed('kind'),
  },

  read: ({ identity: { project, id } }, transport) =>
    transport.call('compute.beta/InstanceTemplates.Get', { project, instanceTemplate: id }),
  lookUp: lookUpImages,
  create: ({ identity: { project, id }, body }) =>
    call('compute.beta/InstanceTemplates.Insert', { project, instanceTemplateResource: { ...body, name: id } }),
  updates: [],
  delete: ({ identity: { project, id } }) =>
    call('compute.beta/InstanceTemplates.Delete', { project, instanceTemplate: id }),

  prepare: prepareMachine,
  fromApi: ({ properties = {}, ...live }) => ({
    ...live,
    properties: { ...properties, metadataStartupScript: startupScriptOf(properties) },
    selfLinkUnique: `${live.selfLink}?uniqueId=${live.id}`,
  }),
  toApi({ properties = {} }, { spec }) {
    machineToApi(properties, spec);
    for (const [at, attached] of (properties.disks ?? []).entries()) {
      if (at === 0) attached.boot ??= true;
      // A disk that exists already outlives its instances, unless the manifest says otherwise.
      attached.autoDelete ??= !attached.source;
      if (!attached.source)
        (attached.initializeParams ??= {}).diskType ??= attached.type === 'SCRATCH' ? 'local-ssd' : 'pd-standard';
    }
  },
  exporting: { madeBy: ({ live }) => makerOfMachine(live.properties) },
});
