import type { Kind } from './kind.ts';

/** A description loads when a manifest first names its kind. */
const KINDS: Record<string, () => Promise<Kind>> = {
  BareMetalAdminCluster: async () => (await import('./bare-metal/admin-cluster.ts')).bareMetalAdminCluster,
  BareMetalCluster: async () => (await import('./bare-metal/user-cluster.ts')).bareMetalCluster,
  BareMetalNodePool: async () => (await import('./bare-metal/node-pool.ts')).bareMetalNodePool,
  ComputeDisk: async () => (await import('./compute/disk.ts')).disk,
  ComputeInstance: async () => (await import('./compute/instance.ts')).instance,
  ComputeInstanceGroup: async () => (await import('./compute/instance-group.ts')).instanceGroup,
  ComputeInstanceTemplate: async () => (await import('./compute/instance-template.ts')).instanceTemplate,
  ComputeNetwork: async () => (await import('./compute/network.ts')).network,
  ComputeSubnetwork: async () => (await import('./compute/subnetwork.ts')).subnetwork,
  ContainerCluster: async () => (await import('./gke/gke-cluster.ts')).gkeCluster,
  ContainerNodePool: async () => (await import('./gke/gke-node-pool.ts')).gkeNodePool,
  EdgeContainerCluster: async () => (await import('./edge/edge-cluster.ts')).edgeCluster,
  EdgeContainerNodePool: async () => (await import('./edge/edge-node-pool.ts')).edgeNodePool,
  EdgeContainerVpnConnection: async () => (await import('./edge/edge-vpn-connection.ts')).edgeVpnConnection,
  IAMServiceAccount: async () => (await import('./iam/service-account.ts')).serviceAccount,
  KMSCryptoKey: async () => (await import('./kms/crypto-key.ts')).cryptoKey,
  KMSKeyRing: async () => (await import('./kms/key-ring.ts')).keyRing,
  Project: async () => (await import('./projects/project.ts')).project,
};

export function kindNames(): string[] {
  return Object.keys(KINDS);
}

export function isKind(name: string): boolean {
  return Object.hasOwn(KINDS, name);
}

/** The descriptions of those names that are kinds. */
export async function loadKinds(names: Iterable<string>): Promise<Map<string, Kind>> {
  const kinds = await Promise.all([...new Set(names)].filter(isKind).map((name) => KINDS[name]!()));
  return new Map(kinds.map((kind) => [kind.kind, kind]));
}
