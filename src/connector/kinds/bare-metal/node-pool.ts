import { parentName } from '../../../api/resource-name.ts';
import { call, defineKind } from '../kind.ts';
import { locatedReference } from '../reference.ts';
import { BARE_METAL, PLACE, patchOf } from './shared-parts.ts';

export const bareMetalNodePool = defineKind({
  ...BARE_METAL,
  kind: 'BareMetalNodePool',
  name: 'projects/{project}/locations/{location}/bareMetalClusters/{cluster}/bareMetalNodePools/{id}',
  get: 'gkeonprem.v1/GkeOnPrem.GetBareMetalNodePool',
  spec: {
    ...PLACE,
    '*': {},
    clusterRef: { ref: locatedReference('BareMetalCluster', 'bareMetalClusters'), identity: 'parent', required: true },
    nodePoolConfig: { required: true },
    'nodePoolConfig.*': {},
    'nodePoolConfig.nodeConfigs': { required: true },
  },

  create: ({ name, identity, body }) =>
    call('gkeonprem.v1/GkeOnPrem.CreateBareMetalNodePool', {
      parent: parentName(name),
      bareMetalNodePoolId: identity.id,
      bareMetalNodePool: body,
    }),
  updates: [
    {
      fields: ['*'],
      call(context) {
        const [body, updateMask] = patchOf(context);
        return call('gkeonprem.v1/GkeOnPrem.UpdateBareMetalNodePool', { bareMetalNodePool: body, updateMask });
      },
    },
  ],
  delete: ({ name }) => call('gkeonprem.v1/GkeOnPrem.DeleteBareMetalNodePool', { name }),
});
