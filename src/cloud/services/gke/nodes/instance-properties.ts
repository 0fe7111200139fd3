import type { InstanceProperties } from '../../../../api/generated/compute.beta.ts';
import type { Cluster, NodeConfig, NodePool } from '../../../../api/generated/container.v1beta1.ts';
import type { NodeTemplate } from '../stored.ts';

/** GKE's firewall rules find a cluster's nodes by the first of these. */
export const nodeTags = ({ name, id }: Cluster, { tags = [] }: NodeConfig): string[] => [
  ...new Set([`gke-${name}-${id!.slice(0, 8)}-node`, ...tags]),
];

/** What Compute makes the instances of a pool from. */
export function instanceProperties(
  cluster: Cluster,
  pool: NodePool,
  { config, networkConfig }: NodeTemplate,
): InstanceProperties {
  const { spot, preemptible, nodeImageConfig: image = {}, shieldedInstanceConfig: shielded } = config;
  const metadata = {
    ...config.metadata,
    'cluster-location': cluster.location,
    'cluster-name': cluster.name,
    'cluster-uid': cluster.id,
  };
  const isInterruptible = !!(spot ?? preemptible);
  const initializeParams = {
    diskSizeGb: String(config.diskSizeGb),
    diskType: config.diskType,
    sourceImage: `projects/${image.imageProject ?? 'gke-node-images'}/global/images/${image.image}`,
  };
  return {
    machineType: config.machineType,
    minCpuPlatform: config.minCpuPlatform,
    canIpForward: !cluster.ipAllocationPolicy?.useIpAliases,
    disks: [{ boot: true, autoDelete: true, initializeParams }],
    networkInterfaces: [
      {
        network: cluster.networkConfig?.network,
        subnetwork: networkConfig.subnetwork,
        accessConfigs: networkConfig.enablePrivateNodes
          ? undefined
          : [{ name: 'external-nat', type: 'ONE_TO_ONE_NAT' }],
        aliasIpRanges: networkConfig.podRange
          ? [{ subnetworkRangeName: networkConfig.podRange, ipCidrRange: `/${pool.podIpv4CidrSize}` }]
          : undefined,
      },
    ],
    guestAccelerators: config.accelerators?.map(({ acceleratorType, acceleratorCount }) => ({
      acceleratorType,
      acceleratorCount: Number(acceleratorCount ?? 1),
    })),
    scheduling: {
      automaticRestart: !isInterruptible,
      onHostMaintenance: isInterruptible || config.accelerators ? 'TERMINATE' : 'MIGRATE',
      preemptible: isInterruptible,
      provisioningModel: spot ? 'SPOT' : 'STANDARD',
    },
    serviceAccounts: [{ email: config.serviceAccount, scopes: config.oauthScopes }],
    shieldedInstanceConfig: {
      enableSecureBoot: !!shielded?.enableSecureBoot,
      enableIntegrityMonitoring: !!shielded?.enableIntegrityMonitoring,
    },
    tags: { items: nodeTags(cluster, config) },
    labels: {
      ...cluster.resourceLabels,
      ...config.resourceLabels,
      'goog-gke-node': '',
      'goog-k8s-cluster-location': cluster.location!,
      'goog-k8s-cluster-name': cluster.name!,
      'goog-k8s-node-pool-name': pool.name!,
    },
    metadata: { items: Object.entries(metadata).map(([key, value]) => ({ key, value })) },
  };
}
