import type { Cluster } from '../../../api/generated/container.v1beta1.ts';
import { type JsonObject, setPath } from '../../../api/json.ts';
import { parentName, shortName } from '../../../api/resource-name.ts';
import { isNamedByGke } from '../compute/makers.ts';
import type { Exporting } from '../kind.ts';
import type { CountedPool } from './node-counts.ts';

export const REMOVE_DEFAULT_POOL = 'cnrm.cloud.google.com/remove-default-node-pool';

function drop(spec: JsonObject, ...paths: string[]): void {
  for (const path of paths) setPath(spec, path, undefined);
}

/** A range that someone made is given by its name, and one that GKE made by its block. */
function keepOneSpellingOfRanges(spec: JsonObject, { ipAllocationPolicy: policy = {} }: Cluster): void {
  if (!policy.useIpAliases) return drop(spec, 'ipAllocationPolicy', 'defaultMaxPodsPerNode');
  drop(spec, 'clusterIpv4Cidr');
  for (const use of ['cluster', 'services'] as const) {
    const name = policy[`${use}SecondaryRangeName`];
    // Without a name, services are in the range that Google keeps for them.
    if (!isNamedByGke(name)) drop(spec, `ipAllocationPolicy.${use}Ipv4CidrBlock`);
    else drop(spec, `ipAllocationPolicy.${use}SecondaryRangeName`);
  }
}

/** Every pool is an object of its own, the default one too. */
export const clusterExporting: Exporting<Cluster & JsonObject> = {
  adjust({ spec, live, annotations }) {
    drop(spec, 'nodeConfig', 'initialNodeCount');
    keepOneSpellingOfRanges(spec, live);
    if (isNamedByGke(shortName(live.privateClusterConfig?.privateEndpointSubnetwork ?? '')))
      drop(spec, 'privateClusterConfig.privateEndpointSubnetworkRef');
    if (!live.releaseChannel?.channel) {
      spec.releaseChannel = { channel: 'UNSPECIFIED' };
      spec.minMasterVersion = live.currentMasterVersion;
    }
    if (live.autopilot?.enabled) drop(spec, 'clusterAutoscaling.resourceLimits', 'defaultMaxPodsPerNode');
    else annotations[REMOVE_DEFAULT_POOL] = 'true';
  },
};

export const poolExporting: Exporting<CountedPool & JsonObject> = {
  reads: { nodeCount: 0 },
  madeBy({ name, live, neighbours }) {
    const cluster: Cluster = neighbours('ContainerCluster', parentName(name)) ?? {};
    return cluster.autopilot?.enabled || live.autoscaling?.autoprovisioned ? 'GKE' : undefined;
  },
  adjust({ name, spec, live, neighbours }) {
    const { ipAllocationPolicy: policy, networkConfig }: Cluster =
      neighbours('ContainerCluster', parentName(name)) ?? {};
    const { podRange, enablePrivateNodes = false } = live.networkConfig ?? {};
    if (podRange === policy?.clusterSecondaryRangeName)
      drop(spec, 'networkConfig.podRange', 'networkConfig.podIpv4CidrBlock');
    else if (isNamedByGke(podRange)) {
      drop(spec, 'networkConfig.podRange');
      setPath(spec, 'networkConfig.createPodRange', true);
    } else drop(spec, 'networkConfig.podIpv4CidrBlock');
    if (!policy?.useIpAliases) drop(spec, 'maxPodsPerNode');
    if (networkConfig?.defaultEnablePrivateNodes) setPath(spec, 'networkConfig.enablePrivateNodes', enablePrivateNodes);
    // What GKE moves by itself is left to it.
    if (!live.autoscaling) spec.nodeCount = live.nodeCount;
    if (spec.nodeCount !== undefined || live.queuedProvisioning?.enabled) drop(spec, 'initialNodeCount');
    if (!live.management?.autoUpgrade) spec.version = live.version;
  },
};
