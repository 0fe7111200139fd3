import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { V35, V36 } from '../../test/support/bare-metal-fixtures.ts';
import {
  gkeCluster,
  gkePool,
  instance,
  instanceGroup,
  metalAdmin,
  metalCluster,
  metalPool,
  network,
  subnetwork,
} from '../../test/support/estate.ts';
import { NEWER_MINOR } from '../../test/support/gke-fixtures.ts';
import {
  cryptoKey,
  edgeCluster,
  edgePool,
  keyRing,
  outcomes,
  project,
  serviceAccount,
  testConnector,
  toYaml,
} from '../../test/support/manifests.ts';
import { simulatedGoogle } from '../../test/support/simulated-google.ts';
import { slipway } from '../../test/support/slipway-process.ts';
import { scratchFolder, testCloud } from '../../test/support/test-cloud.ts';
import { ApiError } from '../api/api-error.ts';

const GKE = [network('vpc'), subnetwork('nodes'), gkeCluster('main')];
const inMain = { clusterRef: { external: 'main' } };
const inStore = { clusterRef: { external: 'store' } };

/** A cloud where someone else has applied `existing`, and a connector with files of its own. */
async function estate(existing: object[], options = {}, intercept?: Parameters<typeof testConnector>[1]) {
  const cloud = testCloud(options);
  expect((await testConnector(cloud).apply(existing)).filter(({ error }) => error)).toEqual([]);
  return { cloud, connector: testConnector(cloud, intercept) };
}

/** A node that could not be made has a name of its own in each cloud. */
const unnamed = (results: Parameters<typeof outcomes>[0]) =>
  JSON.stringify(outcomes(results)).replace(/'gke-[\w-]+'/g, '');

test.each([
  [
    'too few machines, as a sibling pool holds them',
    [edgeCluster('store'), edgePool('tills', { nodeCount: 10 })],
    [edgePool('cameras', { ...inStore, nodeCount: 3 })],
    /needs 3 machines.*2 of the 12.*pool tills/,
  ],
  [
    'a pod range that another pool has filled',
    [...GKE, gkePool('web')],
    [gkePool('batch', inMain)],
    /IP_SPACE_EXHAUSTED/,
  ],
  [
    'a surge node for which the pod range has no room',
    [...GKE, gkePool('web', { nodeCount: 3 })],
    [gkePool('web', { ...inMain, nodeCount: 3, nodeConfig: { machineType: 'e2-standard-4' } })],
    /IP_SPACE_EXHAUSTED/,
  ],
  [
    'nodes newer than their control plane',
    GKE,
    [gkePool('web', { ...inMain, version: NEWER_MINOR })],
    /greater minor version/,
  ],
  [
    'a user cluster newer than its admin cluster',
    [metalAdmin({ bareMetalVersion: V35 }), metalCluster({ bareMetalVersion: V35 }), metalPool()],
    [metalCluster({ adminClusterRef: { external: 'admin' }, bareMetalVersion: V36 })],
    /newer than its admin cluster/,
  ],
  [
    'a range that overlaps that of a subnet outside the files',
    GKE,
    [subnetwork('more', { networkRef: { external: 'vpc' }, ipCidrRange: '10.2.1.0/24', secondaryIpRange: [] })],
    /conflicts with existing subnetwork 'nodes'/,
  ],
])('it predicts the refusal of %s, and writes nothing', async (_what, existing, objects, refusal) => {
  const { connector } = await estate(existing);
  const rehearsal = await connector.rehearse(objects);
  expect(connector.writes).toEqual([]);
  expect(rehearsal.objects[0]!.error).toMatch(refusal);
  expect(rehearsal.unseen.filter((note) => !/^(quotas|whether bare-metal)/.test(note))).toEqual([]);
  expect(unnamed(await connector.apply(objects))).toEqual(unnamed(rehearsal.objects));
});

test("it has the target's machines, versions and project number, and not the built-in ones", async () => {
  const nodeLocation = 'us-central1-edge-depot';
  const edge = {
    versions: ['2.0.0', '2.1.0'],
    zones: [{ name: nodeLocation, machines: [{ name: 'a' }, { name: 'b' }] }],
  };
  const store = (targetVersion: string) =>
    edgeCluster('store', {
      releaseChannel: 'NONE',
      targetVersion,
      fleet: { projectRef: { external: 'demo-project' } },
    });
  const config = { edge, projects: [{ id: 'demo-project', number: '42' }] };
  const { connector } = await estate([store('2.0.0'), edgePool('tills', { nodeLocation, nodeCount: 2 })], { config });
  const { objects } = await connector.rehearse([store('2.1.0')]);
  expect(objects).toMatchObject([
    { error: undefined, steps: ['UpgradeCluster, for spec.targetVersion'], nodes: { upgraded: ['a', 'b'] } },
  ]);
});

test('it names the very nodes that a change would recreate', async () => {
  const { cloud, connector } = await estate([...GKE, gkePool('web')]);
  const { items } = await cloud.call('compute.v1/Instances.List', { project: 'demo-project', zone: 'us-central1-a' });
  const { objects } = await connector.rehearse([
    gkePool('web', { ...inMain, nodeCount: 3, nodeConfig: { diskSizeGb: 50 } }),
  ]);
  const recreated = items!.map(({ name }) => name).filter((name) => name!.includes('-web-'));
  expect(recreated).toHaveLength(2);
  expect(objects[0]).toMatchObject({
    steps: ['UpdateNodePool, for spec.nodeConfig.diskSizeGb', 'SetNodePoolSize, for spec.nodeCount'],
    nodes: { recreated, removed: [], added: 1 },
  });
});

test('an estate that is as its files say takes no step, and its deletion goes through', async () => {
  const objects = [
    project(
      'demo-project',
      { billingAccountRef: { external: '0A-0B-0C' } },
      { annotations: { 'cnrm.cloud.google.com/deletion-policy': 'abandon' } },
    ),
    keyRing('ring'),
    cryptoKey('key'),
    serviceAccount('deployer'),
    edgeCluster('store'),
    edgePool('tills'),
    metalAdmin(),
    metalCluster(),
    metalPool(),
    ...GKE,
    gkePool('web'),
    instance('bastion'),
    instanceGroup('admins', { instances: [{ name: 'bastion' }] }),
  ];
  const { connector } = await estate(objects);
  expect((await connector.rehearse(objects)).objects.filter(({ steps, error }) => steps ?? error)).toEqual([]);
  const deletion = await connector.rehearse(objects, { delete: true });
  expect(deletion.objects.filter(({ error }) => error)).toEqual([]);
  expect(deletion.objects.find(({ object }) => object.endsWith('/tills'))!.nodes!.removed).toHaveLength(1);
  expect(connector.writes).toEqual([]);
});

test('it says what it could not read, and goes on with what the cluster tells of its ranges', async () => {
  const { connector } = await estate([...GKE, gkePool('web')], {}, async (method, _request, proceed) => {
    const reply = await proceed();
    if (/subnetworks/.test(String(Reflect.get(reply, 'id')))) throw new ApiError('PERMISSION_DENIED', 'Not yours');
    // Google has values that the schemas lack.
    return method === 'ListClusters' ? JSON.parse(JSON.stringify(reply).replace('"CADVISOR"', '"NEWER"')) : reply;
  });
  const { objects, unseen } = await connector.rehearse([gkePool('batch', inMain)]);
  expect(unseen).toContain('the subnetworks of demo-project: Not yours (PERMISSION_DENIED)');
  expect(objects[0]!.error).toContain('IP_SPACE_EXHAUSTED');
});

test('what is still being made is copied as if it were finished', async () => {
  const cloud = testCloud({ pace: 'manual' });
  const connector = testConnector(cloud);
  await connector.apply([edgeCluster('store')], { timeout: 0.01 });
  const { objects, unseen } = await connector.rehearse([edgeCluster('store'), edgePool('tills')]);
  expect(outcomes(objects)).toEqual({ store: 'none', tills: 'create' });
  expect(unseen[0]).toContain('it is PROVISIONING');
});

test('on Google, the command prints steps and what it could not see, and a refusal is exit 1', async () => {
  const [google, cwd] = [await simulatedGoogle(), scratchFolder()];
  writeFileSync(join(cwd, 'site.yaml'), toYaml([edgeCluster('store'), edgePool('tills', { nodeCount: 13 })]));
  const args = ['plan', '-f', 'site.yaml', '--rehearse', '--target', 'google', '--project', 'demo-project'];
  const { code, stdout, stderr } = await slipway(args, { cwd, env: google.env });
  expect(code).toBe(1);
  expect(stdout).toMatch(/step 1: CreateCluster[\s\S]*could not see:\n {2}- quotas/);
  expect(stderr).toMatch(/site.yaml:\d+: EdgeContainerNodePool\/tills: .*needs 13 machines/);
  expect(google.writes()).toEqual([]);
});
