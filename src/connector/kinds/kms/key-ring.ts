import { allPages } from '../../../api/all-pages.ts';
import { parentName } from '../../../api/resource-name.ts';
import { call, defineKind } from '../kind.ts';

export const keyRing = defineKind({
  kind: 'KMSKeyRing',
  apiVersion: 'kms.cnrm.cloud.google.com/v1beta1',
  name: 'projects/{project}/locations/{location}/keyRings/{id}',
  get: 'cloudkms.v1/KeyManagementService.GetKeyRing',
  spec: { location: { identity: 'location', required: true } },
  status: { selfLink: { api: 'name' } },

  create: ({ name, identity }) =>
    call('cloudkms.v1/KeyManagementService.CreateKeyRing', {
      parent: parentName(name),
      keyRingId: identity.id,
      keyRing: {},
    }),
  updates: [],
  deleteNote: () => 'a key ring cannot be deleted, so it stays',
  exporting: {
    async locations(project, transport) {
      const pages = await allPages((pageToken) =>
        transport.call('cloudkms.v1/Locations.ListLocations', { name: `projects/${project}`, pageToken }),
      );
      return pages.flatMap(({ locations = [] }) => locations.map(({ name }) => name!));
    },
  },
});
