import { parentName } from '../../../api/resource-name.ts';
import { durationSeconds, toTimestamp } from '../../../api/time.ts';
import type { Transport } from '../../../api/transport.ts';
import { call, defineKind } from '../kind.ts';
import { keyRingReference } from '../reference.ts';

const DESTROY_VERSIONS = 'slipway.dev/destroy-key-versions';

/** The API wants the time of the next rotation wherever a period is set. */
function nextRotation({ rotationPeriod }: { rotationPeriod?: string }): string | undefined {
  return rotationPeriod && toTimestamp(Date.now() + durationSeconds(rotationPeriod) * 1000);
}

async function findUsableVersion(parent: string, transport: Transport): Promise<string | undefined> {
  let pageToken: string | undefined;
  do {
    const page = await transport.call('cloudkms.v1/KeyManagementService.ListCryptoKeyVersions', { parent, pageToken });
    const usable = page.cryptoKeyVersions?.find(({ state }) => state === 'ENABLED' || state === 'DISABLED');
    if (usable) return usable.name;
    pageToken = page.nextPageToken;
  } while (pageToken);
  return undefined;
}

export const cryptoKey = defineKind({
  kind: 'KMSCryptoKey',
  apiVersion: 'kms.cnrm.cloud.google.com/v1beta1',
  name: 'projects/{project}/locations/{location}/keyRings/{keyRing}/cryptoKeys/{id}',
  get: 'cloudkms.v1/KeyManagementService.GetCryptoKey',
  labels: 'labels',
  annotations: { [DESTROY_VERSIONS]: ['true', 'false'] },
  spec: {
    keyRingRef: { ref: keyRingReference, identity: 'parent', required: true },
    purpose: { default: 'ENCRYPT_DECRYPT' },
    '{destroyScheduledDuration,importOnly,rotationPeriod}': {},
    skipInitialVersionCreation: { virtual: true, type: 'boolean', createOnly: true },
    'versionTemplate.algorithm': { required: true },
    'versionTemplate.protectionLevel': {},
  },
  status: { selfLink: { api: 'name' } },

  create: ({ name, identity, spec, body }) =>
    call('cloudkms.v1/KeyManagementService.CreateCryptoKey', {
      parent: parentName(name),
      cryptoKeyId: identity.id,
      cryptoKey: { ...body, nextRotationTime: nextRotation(body) },
      skipInitialVersionCreation: spec.skipInitialVersionCreation === true,
    }),
  updates: [
    {
      fields: ['labels', 'rotationPeriod', 'versionTemplate.algorithm'],
      call: ({ name, merged, paths }) =>
        call('cloudkms.v1/KeyManagementService.UpdateCryptoKey', {
          cryptoKey: { ...merged, name, nextRotationTime: nextRotation(merged) },
          updateMask: [...paths, ...(paths.includes('rotationPeriod') ? ['nextRotationTime'] : [])].join(','),
        }),
    },
  ],
  async delete({ name, annotations, live, transport }) {
    if (annotations[DESTROY_VERSIONS] !== 'true') return undefined;
    if (live.rotationPeriod ?? live.nextRotationTime) {
      const updateMask = 'rotationPeriod,nextRotationTime';
      return call('cloudkms.v1/KeyManagementService.UpdateCryptoKey', { cryptoKey: { name }, updateMask });
    }
    const version = await findUsableVersion(name, transport);
    return version ? call('cloudkms.v1/KeyManagementService.DestroyCryptoKeyVersion', { name: version }) : undefined;
  },
  deleteNote: ({ annotations }) =>
    annotations[DESTROY_VERSIONS] === 'true'
      ? 'the key stays, with rotation off and every version scheduled for destruction'
      : `the key and its versions stay; the annotation ${DESTROY_VERSIONS}: "true" destroys the versions`,
  exporting: {
    adjust({ spec, live }) {
      if (live.importOnly) spec.skipInitialVersionCreation = true;
    },
  },
});
