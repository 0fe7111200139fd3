import type { NodePoolAutoscaling } from '../../../api/generated/container.v1beta1.ts';
import { getPath, type JsonObject } from '../../../api/json.ts';
import { parentName, relativeName } from '../../../api/resource-name.ts';
import { idReference, subnetworkReference } from '../compute/compute-references.ts';
import { isAllocatedAs } from '../compute/machine-fields.ts';
import type { FieldTable } from '../field-rule.ts';
import { call, defineKind, type UpdateContext } from '../kind.ts';
import { locatedReference, type Reference } from '../reference.ts';
import { gkeKind, overprovisioning } from './gke-kind.ts';
import { dropUnusedBatchSize, management, nodeConfigFields, taint, upgradeSettings } from './node-config-fields.ts';
import {
  nextUpgradeSettings,
  nodeConfigUpdates,
  type PoolView,
  recreating,
  updatePool,
} from './node-config-updates.ts';
import { type CountedPool, countNodes, nodes } from './node-counts.ts';
import { satisfiesPoolVersion } from './versions.ts';
import { poolExporting } from './exporting.ts';

type Context = UpdateContext<CountedPool & JsonObject>;

const located = locatedReference('ContainerCluster', 'clusters');
const clusterReference: Reference = {
  ...located,
  canonical: (value, from) => located.canonical(relativeName(value).replace('/zones/', '/locations/'), from),
};

const networkConfig: FieldTable = {
  'additionalNodeNetworkConfigs.networkRef': { ref: idReference('ComputeNetwork') },
  'additionalNodeNetworkConfigs.subnetworkRef': { ref: idReference('ComputeSubnetwork') },
  additionalPodNetworkConfigs: {
    fields: {
      maxPodsPerNode: { api: 'maxPodsPerNode.maxPodsPerNode' },
      secondaryPodRange: {},
      subnetworkRef: { ref: idReference('ComputeSubnetwork') },
    },
  },
  createPodRange: { createOnly: true },
  '{enablePrivateNodes,podRange}': {},
  podCidrOverprovisionConfig: overprovisioning,
  podIpv4CidrBlock: { satisfied: isAllocatedAs },
  subnetworkRef: { ref: subnetworkReference },
};

const poolOf = (context: Context): PoolView => context;

/** Limits are for each zone or for the whole pool, so naming one pair drops the other. */
function nextAutoscaling({ merged, body }: Context): NodePoolAutoscaling {
  const { minNodeCount, maxNodeCount, totalMinNodeCount, totalMaxNodeCount } = body.autoscaling!;
  if (totalMaxNodeCount) return { ...merged.autoscaling, minNodeCount, maxNodeCount };
  return maxNodeCount ? { ...merged.autoscaling, totalMinNodeCount, totalMaxNodeCount } : merged.autoscaling!;
}

function resizeNote({ totalNodeCount: had }: CountedPool, perZone: unknown, zones: string[] = []): string | undefined {
  const wanted = Number(perZone) * zones.length;
  if (had === undefined || wanted === had) return undefined;
  return `${wanted > had ? 'adds' : 'removes'} ${nodes(Math.abs(wanted - had))}, which makes ${wanted}`;
}

function sizeNote({ spec, live, merged }: Context): string | undefined {
  return resizeNote(live, spec.nodeCount ?? live.nodeCount, merged.locations);
}

export const gkeNodePool = defineKind({
  ...gkeKind,
  kind: 'ContainerNodePool',
  name: 'projects/{project}/locations/{location}/clusters/{cluster}/nodePools/{id}',
  get: 'container.v1beta1/ClusterManager.GetNodePool',
  spec: {
    location: { identity: 'location', required: true },
    clusterRef: { ref: clusterReference, identity: 'parent', required: true },
    namePrefix: { identity: 'prefix' },
    autoscaling: {
      presence: true,
      fields: { '{locationPolicy,maxNodeCount,minNodeCount,totalMaxNodeCount,totalMinNodeCount}': {} },
    },
    bestEffortProvisioning: {},
    // GKE rewrites it at every resize.
    initialNodeCount: { createOnly: true },
    management: { fields: management },
    maxPodsPerNode: { api: 'maxPodsConstraint.maxPodsPerNode' },
    networkConfig: { fields: networkConfig },
    nodeConfig: { api: 'config', fields: nodeConfigFields },
    'nodeConfig.windowsNodeConfig.osVersion': {
      convert: {
        toApi: (version) => (version as string).replace(/^OS_(\d+)$/, 'OS_VERSION_LTSC$1'),
        fromApi: (version) => version,
      },
    },
    nodeCount: { virtual: true, type: 'integer', writtenOnly: true },
    nodeLocations: { api: 'locations', set: true },
    'placementPolicy.{tpuTopology,type}': {},
    'placementPolicy.policyNameRef': { ref: idReference('ComputeResourcePolicy') },
    queuedProvisioning: {},
    upgradeSettings,
    version: {
      writtenOnly: true,
      satisfied: (wanted, actual, { spec, live }) =>
        satisfiesPoolVersion(
          wanted,
          actual,
          getPath(spec, 'management.autoUpgrade') ?? getPath(live, 'management.autoUpgrade'),
        ),
    },
  },
  status: {
    instanceGroupUrls: {},
    managedInstanceGroupUrls: { virtual: true, list: true },
    externalRef: { virtual: true },
    observedState: {
      api: '',
      fields: {
        '{autoscaling,bestEffortProvisioning,conditions,etag,initialNodeCount,locations,management}': {},
        '{maxPodsConstraint,name,networkConfig,placementPolicy,queuedProvisioning,upgradeSettings,version}': {},
        '{nodeCount,totalNodeCount}': { virtual: true, type: 'integer' },
        nodeConfig: { api: 'config', fields: { taint } },
      },
    },
  },

  async read({ name, spec }, transport) {
    const pool = await transport.call('container.v1beta1/ClusterManager.GetNodePool', { name });
    return { ...(spec ? await countNodes(pool, 'nodeCount' in spec, transport) : pool), externalRef: name };
  },
  create: ({ name, identity, spec, body }) =>
    call('container.v1beta1/ClusterManager.CreateNodePool', {
      parent: parentName(name),
      nodePool: { initialNodeCount: spec.nodeCount as number | undefined, ...body, name: identity.id },
    }),
  // How nodes are replaced is settled before any is, and new nodes are added only once they would not be replaced.
  updates: [
    {
      fields: ['management'],
      call: ({ name, merged: { management } }) =>
        call('container.v1beta1/ClusterManager.SetNodePoolManagement', { name, management }),
    },
    {
      fields: ['upgradeSettings'],
      call: ({ name, merged, body }) =>
        updatePool(name, { upgradeSettings: nextUpgradeSettings(merged.upgradeSettings, body.upgradeSettings) }),
    },
    recreating(['version'], poolOf, ({ body }) => ({ nodeVersion: body.version })),
    ...nodeConfigUpdates(poolOf),
    recreating(['nodeConfig.windowsNodeConfig'], poolOf, ({ merged }) => ({
      windowsNodeConfig: merged.config?.windowsNodeConfig,
    })),
    recreating(['networkConfig.enablePrivateNodes'], poolOf, ({ body }) => ({
      nodeNetworkConfig: { enablePrivateNodes: body.networkConfig?.enablePrivateNodes },
    })),
    {
      fields: ['autoscaling'],
      call: (context) =>
        call('container.v1beta1/ClusterManager.SetNodePoolAutoscaling', {
          name: context.name,
          autoscaling: nextAutoscaling(context),
        }),
    },
    {
      fields: ['queuedProvisioning'],
      call: ({ name, body: { queuedProvisioning } }) => updatePool(name, { queuedProvisioning }),
    },
    {
      fields: ['nodeLocations'],
      call: ({ name, body: { locations } }) => updatePool(name, { locations }),
      note: sizeNote,
    },
    {
      fields: ['nodeCount'],
      call: ({ name, spec }) =>
        call('container.v1beta1/ClusterManager.SetNodePoolSize', { name, nodeCount: spec.nodeCount as number }),
      note: sizeNote,
    },
  ],
  delete: ({ name }) => call('container.v1beta1/ClusterManager.DeleteNodePool', { name }),

  prepare: ({ spec }) => dropUnusedBatchSize(spec, 'upgradeSettings'),
  // In a manifest, autoscaling is on wherever its block is present.
  fromApi: (live) => ({ ...live, autoscaling: live.autoscaling?.enabled ? live.autoscaling : undefined }),
  toApi({ autoscaling }) {
    if (autoscaling) autoscaling.enabled = true;
  },
  exporting: poolExporting,
});
