import { describe, expect, test } from 'vitest';
import {
  ADMIN,
  addressPools,
  BLOCKS,
  bgp,
  CLUSTER,
  CONTROL_PLANE,
  clusterBody,
  type Edits,
  machines,
  metalCloud,
  metalSite,
  PARENT,
  PODS,
  POOL,
  poolBody,
  SERVICES,
  warningsOf,
  workers,
} from '../../../../../test/support/bare-metal-fixtures.ts';
import { expectRefusal } from '../../../../../test/support/test-cloud.ts';

const METAL = 'loadBalancer.metalLbConfig';
const VIP = 'loadBalancer.vipConfig';
const PORT = 'loadBalancer.portConfig.controlPlaneLoadBalancerPort';
const withBgp = (edits?: Edits) => ({ [METAL]: undefined, 'loadBalancer.bgpLbConfig': bgp(edits) });
const manual = { [METAL]: undefined, 'loadBalancer.manualLbConfig.enabled': true };

type Case = [rule: string, edits: Edits, message: string];

describe('a new user cluster', () => {
  const required = [
    'adminClusterMembership',
    'bareMetalVersion',
    'networkConfig',
    'controlPlane',
    'loadBalancer',
    'storage',
    PODS,
    SERVICES,
    `${CONTROL_PLANE}.nodeConfigs`,
    `${METAL}.addressPools`,
    `${VIP}.controlPlaneVip`,
    `${VIP}.ingressVip`,
    'storage.lvpShareConfig.lvpConfig',
    'storage.lvpNodeMountsConfig',
    'storage.lvpNodeMountsConfig.path',
    'storage.lvpShareConfig.lvpConfig.storageClass',
  ];

  test.each<Case>([
    ...required.map((path): Case => [`no ${path}`, { [path]: undefined }, `${path}: is required`]),
    ['a membership of another form', { adminClusterMembership: 'admin' }, 'must have the form projects/'],
    ['a malformed version', { bareMetalVersion: 'latest' }, 'bareMetalVersion: "latest" is not a version'],
    ['an annotation key that ends in a hyphen', { annotations: { 'example.com/a-': '' } }, '"example.com/a-"'],
    ['an annotation prefix that is no domain', { annotations: { 'Ex_ample/a': '' } }, 'annotations: the key'],
    ['annotations over 256 KiB', { annotations: { a: 'é'.repeat(128 * 1024) } }, 'total 262145 bytes'],
    ['a pod block that is not IPv4', { [PODS]: ['fd00::/16'] }, `${PODS}[0]: "fd00::/16" is not an IPv4 CIDR`],
    ['a public pod block', { [PODS]: ['8.8.0.0/16'] }, 'not inside a private range'],
    ['a pod block under /23', { [PODS]: ['192.168.0.0/24'] }, 'outside /8 to /18'],
    ['a service block under /24', { [SERVICES]: ['10.96.0.0/25'] }, 'outside /12 to /24'],
    ['a service block over /12', { [SERVICES]: ['10.96.0.0/11'] }, 'outside /12 to /24'],
    [
      'services inside the pod block',
      { [SERVICES]: ['192.168.16.0/20'] },
      `${SERVICES}[0]: 192.168.16.0/20 overlaps 192.168.0.0/16 (${PODS}[0])`,
    ],
    [
      'an API server argument with no value',
      { 'controlPlane.apiServerArgs': [{ argument: 'v' }] },
      '[0].value: is required',
    ],
    ['an IPv6 node', { [CONTROL_PLANE]: machines('fd00::2') }, 'nodeIp: "fd00::2" is not an IPv4 address'],
    [
      'a node listed twice',
      { [CONTROL_PLANE]: machines('10.0.0.2', '10.0.0.2') },
      `[1].nodeIp: repeats 10.0.0.2 (${CONTROL_PLANE}.nodeConfigs[0].nodeIp)`,
    ],
    ['no kind of load balancer', { [METAL]: undefined }, 'loadBalancer: set exactly one of'],
    ['two kinds of load balancer', { 'loadBalancer.bgpLbConfig': bgp() }, 'not metalLbConfig and bgpLbConfig'],
    ['a VIP that is no address', { [`${VIP}.controlPlaneVip`]: 'api.example' }, '"api.example" is not an IP address'],
    ['port 0', { [PORT]: 0 }, '0 is outside 1 to 65535'],
    ['port 65536', { [PORT]: 65_536 }, '65536 is outside 1 to 65535'],
    [
      'an address pool with no name',
      { [`${METAL}.addressPools`]: [{ addresses: ['10.200.1.112/28'] }] },
      '[0].pool: is required',
    ],
    [
      'a range that runs backwards',
      { [`${METAL}.addressPools`]: addressPools('10.0.0.9-10.0.0.1') },
      'is not a CIDR block or a range',
    ],
    [
      'address pools that overlap',
      {
        [`${METAL}.addressPools`]: [
          ...addressPools('10.200.1.112/28'),
          { pool: 'back', addresses: ['10.200.1.127-10.200.1.130'] },
        ],
      },
      `[1].addresses[0]: 10.200.1.127-10.200.1.130 overlaps 10.200.1.112/28 (${METAL}.addressPools[0].addresses[0])`,
    ],
    [
      'an ingress VIP outside the pools',
      { [`${VIP}.ingressVip`]: '10.200.1.128' },
      'ingressVip: 10.200.1.128 must be inside an address pool',
    ],
    [
      'a control plane VIP inside a pool',
      { [`${VIP}.controlPlaneVip`]: '10.200.1.127' },
      `but is in 10.200.1.112/28 (${METAL}`,
    ],
    ['BGP with no ASN', withBgp({ asn: undefined }), 'bgpLbConfig.asn: is required'],
    ['BGP with no peer', withBgp({ bgpPeerConfigs: [] }), 'bgpPeerConfigs: is required'],
    ['BGP with no address pool', withBgp({ addressPools: [] }), 'addressPools: is required'],
    ['a BGP peer with no address', withBgp({ bgpPeerConfigs: [{ asn: 1 }] }), '[0].ipAddress: is required'],
    ['an ASN of more than 32 bits', withBgp({ asn: String(2 ** 32) }), 'asn: 4294967296 is outside'],
    ['a proxy with no URI', { 'proxy.noProxy': ['localhost'] }, 'proxy.uri: is required'],
    ['an admin user with no name', { 'securityConfig.authorization.adminUsers': [{}] }, 'username: is required'],
    ['more than 250 pods a node', { 'nodeConfig.maxPodsPerNode': 251 }, '251 is outside 32 to 250'],
    ['a malformed maintenance block', { [BLOCKS]: ['10.0.0.1'] }, `${BLOCKS}[0]: "10.0.0.1" is not`],
    [
      'a negative pull rate',
      { [`${CONTROL_PLANE}.kubeletConfig.registryPullQps`]: -1 },
      'registryPullQps: must not be negative',
    ],
    [
      'a negative burst',
      { [`${CONTROL_PLANE}.kubeletConfig.registryBurst`]: -1 },
      'registryBurst: must not be negative',
    ],
    [
      'a node label that Kubernetes would refuse',
      { [`${CONTROL_PLANE}.labels`]: { 'a b': '' } },
      'not a valid Kubernetes label',
    ],
  ])('is refused for %s, even in a dry run', async (_rule, edits, message) => {
    const metal = metalCloud();
    await expectRefusal(metal.cluster(edits), 'INVALID_ARGUMENT', message);
    await expectRefusal(metal.cluster(edits, { validateOnly: true }), 'INVALID_ARGUMENT', message);
  });

  test.each(['http://me:secret@proxy:3128', 'me:secret@proxy'])(
    'is refused for the proxy %s, which is not repeated',
    async (uri) => {
      await expectRefusal(metalCloud().cluster({ proxy: { uri } }), 'INVALID_ARGUMENT', /^proxy.uri: (?!.*secret)/);
    },
  );

  test.each<Case>([
    ['a pod block of /19 to /23', { [PODS]: ['192.168.0.0/23'] }, 'outside /8 to /18'],
    ['an even control plane', { [CONTROL_PLANE]: machines('10.0.0.2', '10.0.0.3') }, 'use an odd number'],
    [
      'a control plane node that balances load',
      { [`${METAL}.loadBalancerNodePoolConfig.nodePoolConfig`]: machines('10.200.1.2') },
      'is also a control plane node',
    ],
    ["another cluster's machine", { [CONTROL_PLANE]: machines('10.200.0.2') }, `10.200.0.2 is also a node of ${ADMIN}`],
    [
      'a node that no BGP peer serves',
      withBgp({ bgpPeerConfigs: [{ asn: 1, ipAddress: '10.0.0.1', controlPlaneNodes: ['x'] }] }),
      'no peer serves the control plane at 10.200.1.2',
    ],
    ['fewer than 32 pods a node', { 'nodeConfig.maxPodsPerNode': 10 }, '10 is outside 32 to 250'],
    ['a version that is not listed', { bareMetalVersion: '1.35.0' }, '1.35.0 is not among the versions'],
    [
      'an unknown admin cluster',
      { adminClusterMembership: 'projects/p/locations/global/memberships/m' },
      'skew is not checked',
    ],
  ])('draws only a warning for %s', async (_rule, edits, message) => {
    const metal = metalCloud();
    await metal.admin();
    expect(warningsOf(await metal.cluster(edits))).toContain(message);
  });

  test.each<[string, Edits]>([
    ['MetalLB', {}],
    ['BGP, whose one peer serves every node', withBgp()],
    ['a manual load balancer', manual],
    ['a disabled manual load balancer beside MetalLB', { 'loadBalancer.manualLbConfig': {} }],
    [
      'ranges and IPv6 in a pool',
      { [`${METAL}.addressPools`]: addressPools('10.200.1.112-10.200.1.112', 'fd00::/120') },
    ],
    ['the largest blocks', { [PODS]: ['10.0.0.0/8'], [SERVICES]: ['172.16.0.0/12'] }],
    ['the smallest blocks', { [PODS]: ['10.0.0.0/18'], [SERVICES]: ['172.16.0.0/24'] }],
    ['a proxy with a port', { 'proxy.uri': 'http://proxy:3128/a@b' }],
  ])('is accepted without a word with %s', async (_rule, edits) => {
    const metal = metalCloud();
    await metal.admin();
    expect(warningsOf(await metal.cluster(edits))).toBe('');
  });
});

describe('ids', () => {
  test.each(['Plant', '1plant', 'plant-', 'a'.repeat(64), ''])('a cluster cannot be called "%s"', async (id) => {
    const request = { parent: PARENT, bareMetalClusterId: id, bareMetalCluster: clusterBody() };
    await expectRefusal(metalCloud().rpc('CreateBareMetalCluster', request), 'INVALID_ARGUMENT', 'bareMetalClusterId');
  });

  test("a pool's id cannot look like a UUID, and no id is used twice", async () => {
    const metal = await metalSite();
    const uuid = `${CLUSTER}/bareMetalNodePools/a3bb189e-8bf9-3888-9912-ace4e6543002`;
    await expectRefusal(metal.create(uuid, poolBody()), 'INVALID_ARGUMENT', 'UUID');
    for (const again of [metal.admin, metal.cluster, metal.pool]) await expectRefusal(again(), 'ALREADY_EXISTS');
  });
});

describe('an admin cluster', () => {
  test('needs no field at all, and then runs the newest version', async () => {
    const { response } = await metalCloud().create(ADMIN, {});
    expect(response).toMatchObject({ state: 'RUNNING', status: { version: '1.36.200-gke.118' } });
  });

  test('has no MetalLB option', async () => {
    await expectRefusal(metalCloud().admin({ [METAL]: {} }), 'INVALID_ARGUMENT', 'Unknown name "metalLbConfig"');
  });

  test('needs 32 pods a node, or 64 if it has one node', async () => {
    const metal = metalCloud();
    await expectRefusal(metal.admin({ 'nodeConfig.maxPodsPerNode': 63 }), 'INVALID_ARGUMENT', 'outside 64 to 250');
    const three = (pods: number) => metal.admin({ [CONTROL_PLANE]: workers(3), 'nodeConfig.maxPodsPerNode': pods });
    await expectRefusal(three(31), 'INVALID_ARGUMENT', 'outside 32 to 250');
    expect(warningsOf(await three(32))).toBe('');
  });
});

describe('a pool', () => {
  const other = `${CLUSTER}/bareMetalNodePools/other`;
  const parallel = (size: number, concurrentNodes: number, minimumAvailableNodes = 0) => ({
    nodePoolConfig: workers(size, 3),
    'upgradePolicy.parallelUpgradeConfig': { concurrentNodes, minimumAvailableNodes },
  });

  test.each<Case>([
    ['no machines', { nodePoolConfig: {} }, 'nodePoolConfig.nodeConfigs: is required'],
    ["another pool's machine", {}, `nodeConfigs[0].nodeIp: 10.200.2.10 is already a node of the node pool ${POOL}`],
    ['a control plane machine', { nodePoolConfig: machines('10.200.1.2') }, "a node of the cluster's control plane"],
    [
      'a load balancer machine',
      { nodePoolConfig: machines('10.200.1.5') },
      "a node of the cluster's load balancer pool",
    ],
    ['upgrading more than half of it at once', parallel(5, 3), "at most half of the pool's 5 nodes"],
    ['upgrading more than 15 nodes at once', parallel(40, 16), 'concurrentNodes: 16 is too many'],
    ['keeping more available than an upgrade leaves', parallel(4, 2, 3), "total more than the pool's 4 nodes"],
  ])('is refused for %s', async (_rule, edits, message) => {
    const cluster = { [`${METAL}.loadBalancerNodePoolConfig.nodePoolConfig`]: machines('10.200.1.5') };
    await expectRefusal((await metalSite({}, { cluster })).create(other, poolBody(edits)), 'INVALID_ARGUMENT', message);
  });

  test('needs a cluster', async () => {
    await expectRefusal(metalCloud().pool(), 'NOT_FOUND', CLUSTER);
  });

  test('may upgrade its only node, and has its warnings in the operation', async () => {
    const metal = await metalSite();
    const { metadata } = await metal.create(
      other,
      poolBody({ ...parallel(1, 1), nodePoolConfig: machines('10.200.0.2') }),
    );
    expect(metadata.statusMessage).toContain(`is also a node of ${ADMIN}`);
  });

  test('keeps its machines from the control plane until it lets go of them', async () => {
    const metal = await metalSite();
    const move = () => metal.update(CLUSTER, { [CONTROL_PLANE]: workers(1) });
    await expectRefusal(move(), 'INVALID_ARGUMENT', `already a node of the node pool ${POOL}`);
    await metal.update(POOL, { nodePoolConfig: machines('10.200.2.99') });
    expect((await move()).response?.status?.versions?.versions).toMatchObject([{ count: '2' }]);
  });
});

describe('a running cluster', () => {
  test.each<Case>([
    [
      'a new pod block',
      { [PODS]: ['172.16.0.0/16'] },
      `${PODS}: cannot be changed after creation (from ["192.168.0.0/16"]`,
    ],
    ['a smaller service block', { [SERVICES]: ['10.96.0.0/21'] }, 'can only grow'],
    ['a new control plane VIP', { [`${VIP}.controlPlaneVip`]: '10.200.1.101' }, 'controlPlaneVip: cannot be changed'],
    ['a new ingress VIP', { [`${VIP}.ingressVip`]: '10.200.1.113' }, 'ingressVip: cannot be changed'],
    ['a new port', { [PORT]: 6443 }, '(from 443 to 6443)'],
    ['another kind of load balancer', manual, '(from "metalLbConfig" to "manualLbConfig")'],
    [
      'a pool that takes in the control plane VIP',
      { [`${METAL}.addressPools`]: addressPools('10.200.1.96/27') },
      'must be outside',
    ],
  ])('refuses %s, unless the world turns disputed rules into warnings', async (_rule, edits, message) => {
    await expectRefusal((await metalSite()).update(CLUSTER, edits), 'INVALID_ARGUMENT', message);
    const lenient = await metalSite({ config: { bareMetal: { disputedRules: 'warn' } } });
    expect(warningsOf(await lenient.update(CLUSTER, edits))).toContain(message);
  });

  test('can grow its service block, if it is a user cluster from 1.15 on', async () => {
    const grow = { [SERVICES]: ['10.96.0.0/16'] };
    const metal = await metalSite();
    expect(warningsOf(await metal.update(CLUSTER, grow))).toBe('');
    await expectRefusal(metal.update(ADMIN, grow), 'INVALID_ARGUMENT', 'only on user clusters from 1.15');
    const old = metalCloud();
    await old.cluster({ bareMetalVersion: '1.14.9' });
    await expectRefusal(old.update(CLUSTER, grow), 'INVALID_ARGUMENT', 'only on user clusters from 1.15');
  });

  test('keeps its admin cluster, however the project is spelt', async () => {
    const metal = await metalSite();
    const under = (id: string) => metal.update(CLUSTER, { adminClusterMembership: `${PARENT}/memberships/${id}` });
    await expectRefusal(under('other'), 'INVALID_ARGUMENT', 'adminClusterMembership: cannot be changed');
    expect((await under('admin')).response?.adminClusterName).toBe(ADMIN);
  });

  test('draws only a warning for a new pod limit', async () => {
    const metal = await metalSite();
    expect(warningsOf(await metal.update(CLUSTER, { 'nodeConfig.maxPodsPerNode': 200 }))).toContain(
      '(from 110 to 200)',
    );
  });
});
