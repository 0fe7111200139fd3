import { hasCode } from '../../../api/api-error.ts';
import { parentName } from '../../../api/resource-name.ts';
import { call, defineKind } from '../kind.ts';
import { locatedReference } from '../reference.ts';
import { BARE_METAL, CLUSTER_FIELDS, clusterUpdates, patchOf, withRunningVersion } from './shared-parts.ts';

const GET_ADMIN = 'gkeonprem.v1/GkeOnPrem.GetBareMetalAdminCluster';

export const bareMetalCluster = defineKind({
  ...BARE_METAL,
  kind: 'BareMetalCluster',
  name: 'projects/{project}/locations/{location}/bareMetalClusters/{id}',
  get: 'gkeonprem.v1/GkeOnPrem.GetBareMetalCluster',
  spec: {
    ...CLUSTER_FIELDS,
    '{bareMetalVersion,controlPlane,loadBalancer,networkConfig,storage}': { required: true },
    adminClusterMembership: { immutable: true },
    adminClusterRef: {
      ref: locatedReference('BareMetalAdminCluster', 'bareMetalAdminClusters'),
      api: 'adminClusterName',
      immutable: true,
      writtenOnly: true,
      // The API names the admin cluster only while that is enrolled.
      satisfied: (_wanted, actual) => actual === undefined,
    },
  },

  // The API takes the admin cluster's membership, whose name only the admin cluster can tell.
  async lookUp({ spec }, transport) {
    if (!spec.adminClusterRef) return spec;
    try {
      const { fleet } = await transport.call(GET_ADMIN, { name: spec.adminClusterRef as string });
      return fleet?.membership ? { ...spec, adminClusterMembership: fleet.membership } : spec;
    } catch (error) {
      // A plan may come before the admin cluster, or its project, has been made.
      if (hasCode(error, 'NOT_FOUND') || hasCode(error, 'PERMISSION_DENIED')) return spec;
      throw error;
    }
  },
  create({ name, identity, body: { adminClusterName, ...body } }) {
    // If it is still missing when the time comes, reading it gives the error that says why.
    if (!body.adminClusterMembership) return call(GET_ADMIN, { name: adminClusterName });
    return call('gkeonprem.v1/GkeOnPrem.CreateBareMetalCluster', {
      parent: parentName(name),
      bareMetalClusterId: identity.id,
      bareMetalCluster: body,
    });
  },
  updates: clusterUpdates((context) => {
    const [body, updateMask] = patchOf(context);
    return call('gkeonprem.v1/GkeOnPrem.UpdateBareMetalCluster', { bareMetalCluster: body, updateMask });
  }),
  // Without `force`, so that pools which the files don't hold are never deleted with it.
  delete: ({ name }) => call('gkeonprem.v1/GkeOnPrem.DeleteBareMetalCluster', { name }),

  prepare({ spec }, report) {
    if ('adminClusterRef' in spec && 'adminClusterMembership' in spec)
      report('adminClusterRef', 'cannot go with adminClusterMembership; give one of them');
    else if (!('adminClusterRef' in spec) && !spec.adminClusterMembership)
      report('', 'needs adminClusterRef or adminClusterMembership');
  },
  read: ({ name }, transport) =>
    transport.call('gkeonprem.v1/GkeOnPrem.GetBareMetalCluster', { name, allowMissing: true }),
  fromApi: withRunningVersion,
  exporting: {
    adjust({ spec, live: { adminClusterName } }) {
      if (adminClusterName)
        Object.assign(spec, { adminClusterRef: adminClusterName, adminClusterMembership: undefined });
    },
  },
});
