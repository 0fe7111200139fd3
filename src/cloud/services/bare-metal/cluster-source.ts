import { shortName } from '../../../api/resource-name.ts';
import { CONTROL_PLANE_LABELS, CONTROL_PLANE_TAINT, physicalShape, specOf, toTaints } from '../../fleet/node-specs.ts';
import { nodesOf } from '../../fleet/nodes.ts';
import { minorOf, oldestOf } from '../../fleet/versions.ts';
import type { ClusterSource, ClusterSpec, NodeSpec } from '../../kernel/cluster-source.ts';
import type { Context } from '../../kernel/context.ts';
import { versionFor } from './lifecycle.ts';
import { machineGroups } from './machine-groups.ts';
import { unreachableAmong } from './reachability.ts';
import { groupKey, type MetalNode } from './resource-nodes.ts';
import { ADMIN_CLUSTER, requireResource, type Resource, USER_CLUSTER } from './resources.ts';
import { poolsOnPremises } from './unenrolled.ts';
import { maxPodsOf } from './with-defaults.ts';

/** After 1.16, which runs Kubernetes 1.27, versions took Kubernetes' own minor numbers. */
const kubernetesVersion = (version: string): string =>
  minorOf(version) > 16 ? version : `1.${minorOf(version) + 11}.0`;

function nodeSpecsOf(cloud: Context, resource: Resource, maxPods: number): NodeSpec[] {
  const groups = machineGroups(resource);
  return [...new Map(groups.map(({ purpose, config }) => [purpose, config]))].flatMap(([purpose, config]) => {
    const nodes = nodesOf(cloud, groupKey(resource.name, purpose)) as MetalNode[];
    const addresses = nodes.map(({ address }) => address);
    const lost = new Set(unreachableAmong(cloud, resource, addresses));
    const isControlPlane = purpose === 'control-plane';
    // Any taints given for the control plane take the place of its usual one.
    const taints = isControlPlane && !config.taints ? [CONTROL_PLANE_TAINT] : toTaints(config.taints);
    const labels = {
      ...(isControlPlane && CONTROL_PLANE_LABELS),
      'baremetal.cluster.gke.io/node-pool': shortName(resource.name) + (purpose === 'load-balancer' ? '-lb' : ''),
    };
    return nodes.flatMap((node) =>
      specOf(node, physicalShape({ ...node.labels, ...labels }, taints, maxPods), {
        version: kubernetesVersion(node.version),
        providerId: `baremetal://${node.address}`,
        reachable: !node.down && !lost.has(node.address),
      }),
    );
  });
}

function describe(cloud: Context, name: string): ClusterSpec {
  const cluster = requireResource(cloud, name);
  const { serviceAddressCidrBlocks = [], podAddressCidrBlocks = [] } = cluster.networkConfig?.islandModeCidr ?? {};
  const admins = cluster.securityConfig?.authorization?.adminUsers?.flatMap(({ username }) => username ?? []) ?? [];
  const versions = nodesOf(cloud, groupKey(name, 'control-plane')).map(({ version }) => version);
  const resources = [cluster, ...poolsOnPremises(cloud, name)];
  return {
    version: kubernetesVersion(oldestOf(versions) ?? versionFor(cloud, cluster)),
    serviceRanges: serviceAddressCidrBlocks,
    podRanges: podAddressCidrBlocks,
    admins: admins.length ? admins : ['kubernetes-admin'],
    nodes: resources.flatMap((resource) => nodeSpecsOf(cloud, resource, maxPodsOf(cluster))),
  };
}

export const bareMetalClusterSource: ClusterSource = {
  collections: [ADMIN_CLUSTER.collection, USER_CLUSTER.collection],
  describe,
};
