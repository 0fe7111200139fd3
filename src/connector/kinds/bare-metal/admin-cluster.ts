import { parentName } from '../../../api/resource-name.ts';
import { call, defineKind } from '../kind.ts';
import { BARE_METAL, CLUSTER_FIELDS, clusterUpdates, patchOf, withRunningVersion } from './shared-parts.ts';

export const bareMetalAdminCluster = defineKind({
  ...BARE_METAL,
  kind: 'BareMetalAdminCluster',
  name: 'projects/{project}/locations/{location}/bareMetalAdminClusters/{id}',
  get: 'gkeonprem.v1/GkeOnPrem.GetBareMetalAdminCluster',
  spec: CLUSTER_FIELDS,

  create: ({ name, identity, body }) =>
    call('gkeonprem.v1/GkeOnPrem.CreateBareMetalAdminCluster', {
      parent: parentName(name),
      bareMetalAdminClusterId: identity.id,
      bareMetalAdminCluster: body,
    }),
  updates: clusterUpdates((context) => {
    const [body, updateMask] = patchOf(context);
    return call('gkeonprem.v1/GkeOnPrem.UpdateBareMetalAdminCluster', { bareMetalAdminCluster: body, updateMask });
  }),
  delete: ({ name }) => call('gkeonprem.v1/GkeOnPrem.UnenrollBareMetalAdminCluster', { name }),
  deleteNote: () => 'only unenrolls it: the API cannot delete an admin cluster, which keeps running on its machines',

  read: ({ name }, transport) =>
    transport.call('gkeonprem.v1/GkeOnPrem.GetBareMetalAdminCluster', { name, allowMissing: true }),
  fromApi: withRunningVersion,
});
