import {
  addressPools,
  adminBody,
  BLOCKS,
  bgp,
  CONTROL_PLANE,
  clusterBody,
  type Edits,
  poolBody,
  workers,
} from './bare-metal-fixtures.ts';

const nodePoolConfig = (subnet: number, count = 1) => ({
  nodeConfigs: workers(count, subnet).nodeConfigs.map((node) => ({ ...node, labels: { rack: 'a' } })),
  operatingSystem: 'LINUX',
  labels: { hall: 'east' },
  taints: [{ key: 'plc', value: 'yes', effect: 'NO_EXECUTE' }],
  kubeletConfig: { registryPullQps: 7, registryBurst: 14, serializeImagePullsDisabled: true },
});

const balancing = (subnet: number) => ({
  addressPools: addressPools('10.200.1.112/28').map((pool) => ({ ...pool, avoidBuggyIps: true, manualAssign: true })),
  loadBalancerNodePoolConfig: { nodePoolConfig: nodePoolConfig(subnet) },
});

const shared = (subnet: number): Edits => ({
  description: 'Every field',
  annotations: { 'example.com/stage': 'live' },
  'binaryAuthorization.evaluationMode': 'PROJECT_SINGLETON_POLICY_ENFORCE',
  'clusterOperations.enableApplicationLogs': true,
  [CONTROL_PLANE]: nodePoolConfig(subnet),
  'controlPlane.apiServerArgs': [{ argument: 'v', value: '2' }],
  [BLOCKS]: ['10.200.99.0/24'],
  'networkConfig.advancedNetworking': true,
  'networkConfig.multipleNetworkInterfacesConfig.enabled': true,
  'nodeAccessConfig.loginUser': 'ops',
  'nodeConfig.maxPodsPerNode': '200',
  'osEnvironmentConfig.packageRepoExcluded': true,
  proxy: { uri: 'http://proxy.example:3128', noProxy: ['localhost'] },
  'securityConfig.authorization.adminUsers': [{ username: 'ops@example.com' }],
  'storage.lvpShareConfig.sharedPathPvCount': 5,
});

function bgpKind(subnet: number): Edits {
  const bgpPeerConfigs = [{ asn: '4200000000', ipAddress: '10.200.1.254', controlPlaneNodes: [`10.200.${subnet}.10`] }];
  return { 'loadBalancer.bgpLbConfig': bgp({ ...balancing(subnet + 1), bgpPeerConfigs }) };
}

const manualKind = { 'loadBalancer.manualLbConfig.enabled': true };

const userCluster = (subnet: number, kind: Edits) =>
  clusterBody({
    ...shared(subnet),
    'loadBalancer.metalLbConfig': undefined,
    ...kind,
    'networkConfig.srIovConfig.enabled': true,
    'nodeConfig.containerRuntime': 'CONTAINERD',
    'upgradePolicy.policy': 'CONCURRENT',
  });

/** By id, resources that between them set every writable field. The first admin cluster manages the user clusters. */
export const IN_FULL = {
  BareMetalAdminCluster: {
    admin: adminBody({ ...shared(10), ...bgpKind(10) }),
    'admin-manual': adminBody({ ...shared(20), ...manualKind }),
  },
  BareMetalCluster: {
    plant: userCluster(30, { 'loadBalancer.metalLbConfig': balancing(31) }),
    'plant-bgp': userCluster(40, bgpKind(40)),
    'plant-manual': userCluster(50, manualKind),
  },
  BareMetalNodePool: {
    line: poolBody({
      displayName: 'Line one',
      annotations: { 'example.com/stage': 'live' },
      nodePoolConfig: nodePoolConfig(60, 4),
      'upgradePolicy.parallelUpgradeConfig': { concurrentNodes: 2, minimumAvailableNodes: 1 },
    }),
  },
};
