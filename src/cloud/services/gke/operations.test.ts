import { expect, test } from 'vitest';
import { gkeCloud, gkeCluster, OLDER_PATCH, PROJECT, ZONE } from '../../../../test/support/gke-fixtures.ts';
import { expectRefusal, scratchFolder, testServer } from '../../../../test/support/test-cloud.ts';

const MANAGED = { management: { autoUpgrade: true, autoRepair: true } };

test('different pools work in parallel, and other work waits its turn', async () => {
  const gke = await gkeCluster({}, { pace: 'manual' });
  const upgrade = await gke.updatePool({ nodeVersion: OLDER_PATCH }, 'default-pool');
  await gke.startPool();
  await expect(gke.onPool('SetNodePoolSize', { nodeCount: 2 }, 'default-pool')).rejects.toMatchObject({
    code: 'FAILED_PRECONDITION',
    message: `Cluster is running incompatible operation ${String(upgrade.name)}.`,
    details: [{ reason: 'CLUSTER_ALREADY_HAS_OPERATION', domain: 'container.googleapis.com' }],
  });
  await expectRefusal(gke.onCluster('SetLabels'), 'FAILED_PRECONDITION', 'incompatible operation');
  await expectRefusal(gke.onCluster('DeleteCluster'), 'FAILED_PRECONDITION', 'incompatible operation');
  await gke.onPool('SetNodePoolManagement', MANAGED, 'default-pool');
  await expectRefusal(gke.onPool('SetNodePoolManagement', MANAGED), 'FAILED_PRECONDITION', 'incompatible operation');
});

test('work on a cluster excludes work on its pools, but not on other clusters', async () => {
  const gke = await gkeCluster({}, { pace: 'manual' });
  await gke.onCluster('SetLabels');
  await expectRefusal(gke.startPool(), 'FAILED_PRECONDITION', 'incompatible operation');
  await expectRefusal(gke.pool(), 'NOT_FOUND', 'Not found: node pool "web" not found.');
  await gke.create({ name: 'shop-two' });
});

test("a change of management made during a cluster's update is kept", async () => {
  const gke = await gkeCluster({ releaseChannel: {} }, { pace: 'manual' });
  const update = await gke.onCluster('SetLabels', { resourceLabels: { a: 'b' } });
  await gke.onPool('SetNodePoolManagement', { management: {} }, 'default-pool');
  await gke.finish(update);
  expect((await gke.pool('default-pool')).management).toEqual({});
});

test('a limit on parallel operations is a setting', async () => {
  const gke = await gkeCluster({}, { pace: 'manual', config: { gke: { maxConcurrentOperations: 1 } } });
  await gke.startPool();
  await expectRefusal(gke.startPool({ name: 'more' }), 'RESOURCE_EXHAUSTED', 'concurrent operations quota 1');
});

test('operations have their types, and are listed over all locations', async () => {
  const gke = await gkeCluster();
  await gke.addPool();
  await gke.onPool('SetNodePoolSize', { nodeCount: 1 });
  await gke.onPool('SetNodePoolManagement', MANAGED);
  await gke.updatePool({ labels: {} });
  await gke.onPool('DeleteNodePool');
  const last = await gke.onCluster('DeleteCluster');
  const { operations } = await gke.gke('ListOperations', { parent: `${PROJECT}/locations/-` });
  expect(operations.map(({ operationType }) => operationType).sort()).toEqual([
    'CREATE_CLUSTER',
    'CREATE_NODE_POOL',
    'DELETE_CLUSTER',
    'DELETE_NODE_POOL',
    'SET_NODE_POOL_MANAGEMENT',
    'SET_NODE_POOL_SIZE',
    'UPGRADE_NODES',
  ]);
  expect(last.name).toMatch(/^operation-\d{13}-[\da-f-]{36}$/);
  await expectRefusal(gke.cancel(last), 'FAILED_PRECONDITION', 'only a node upgrade');
});

test('locations are listed with their types, and a compatibility check needs its cluster', async () => {
  const gke = gkeCloud();
  const { locations } = await gke.gke('ListLocations', { parent: PROJECT });
  expect(locations).toContainEqual({ name: 'us-central1', type: 'REGION', recommended: true });
  expect(locations).toContainEqual({ name: ZONE, type: 'ZONE', recommended: true });
  await expectRefusal(gke.onCluster('CheckAutopilotCompatibility'), 'NOT_FOUND');
});

test('an upgrade goes on after a restart', async () => {
  const data = scratchFolder();
  const first = await gkeCluster({ initialNodeCount: 3 }, { data, pace: 'manual' });
  const upgrade = await first.updatePool({ nodeVersion: OLDER_PATCH }, 'default-pool');
  await first.advance(400);
  await first.close();
  const second = gkeCloud({ data, pace: 'manual' });
  await second.finish(upgrade);
  expect(second.nodes('default-pool').map(({ version }) => version)).toEqual(Array(3).fill(OLDER_PATCH));
});

test('the legacy routes reach the same resources, and the URL beats a name in the body', async () => {
  const { rest } = await testServer();
  const legacy = `/container/v1/${PROJECT}/zones/${ZONE}`;
  const { body: operation } = await rest('POST', `${legacy}/clusters`, {
    cluster: { name: 'shop', initialNodeCount: 1 },
  });
  expect((await rest('GET', `${legacy}/operations/${operation.name}`)).body.status).toBe('DONE');
  const labels = { labels: { a: 'b' } };
  await rest('POST', `${legacy}/clusters/shop/nodePools/default-pool/update`, { name: 'default-pool', labels });
  const pool = `/v1beta1/${PROJECT}/locations/${ZONE}/clusters/shop/nodePools/default-pool`;
  await rest('PUT', pool, { name: 'default-pool', tags: { tags: ['web'] } });
  expect((await rest('GET', pool)).body.config).toMatchObject({ ...labels, tags: ['web'] });

  const { body: cluster } = await rest('GET', `${legacy}/clusters/shop`);
  expect(cluster.selfLink).toContain('/v1/');
  expect(cluster.clusterTelemetry).toBeUndefined();
  expect((await rest('GET', `${legacy}/clusters/none`)).body.error).toMatchObject({
    status: 'NOT_FOUND',
    errors: [{ reason: 'notFound' }],
  });
});
