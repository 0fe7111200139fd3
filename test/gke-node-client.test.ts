import container from '@google-cloud/container';
import { credentials } from '@grpc/grpc-js';
import { OAuth2Client } from 'google-auth-library';
import { afterAll, beforeAll, expect, onTestFinished, test, vi } from 'vitest';
import { CURRENT, OLDER_PATCH, PARENT, SHOP, WEB, ZONE } from './support/gke-fixtures.ts';
import { testServer } from './support/test-cloud.ts';

beforeAll(() => {
  vi.stubEnv('METADATA_SERVER_DETECTION', 'none');
  vi.stubEnv('GCE_METADATA_HOST', '127.0.0.1:9');
});
afterAll(() => vi.unstubAllEnvs());

async function connect(version, transport) {
  const server = await testServer({ pace: 'manual' });
  const authClient = new OAuth2Client();
  authClient.setCredentials({ access_token: 'test' });
  const client = new container[version].ClusterManagerClient({
    apiEndpoint: '127.0.0.1',
    port: Number(new URL(server.url).port),
    projectId: 'demo-project',
    authClient,
    ...(transport === 'REST'
      ? { fallback: true, protocol: 'http' }
      : { sslCreds: credentials.createInsecure(), 'grpc.enable_http_proxy': 0 }),
  });
  onTestFinished(() => client.close());
  return { client, wait: (seconds = 3600) => server.cloud.advance(seconds) };
}

test.each([
  ['v1', 'gRPC'],
  ['v1', 'REST'],
  ['v1beta1', 'gRPC'],
  ['v1beta1', 'REST'],
])("Google's Node client takes a pool through its life with %s over %s", async (version, transport) => {
  const { client, wait } = await connect(version, transport);
  const [creating] = await client.createCluster({ parent: PARENT, cluster: { name: 'shop', initialNodeCount: 1 } });
  expect(creating).toMatchObject({ status: 'RUNNING', operationType: 'CREATE_CLUSTER' });
  await expect(client.deleteCluster({ name: SHOP })).rejects.toThrow('Cluster is running incompatible operation');
  await wait();
  const [created] = await client.getOperation({ name: `${PARENT}/operations/${creating.name}` });
  expect(created).toMatchObject({ status: 'DONE', statusMessage: '' });

  const settings = {
    name: 'web',
    version: OLDER_PATCH,
    initialNodeCount: 2,
    locations: [ZONE],
    config: { machineType: 'c2-standard-4', taints: [{ key: 'web', value: 'only', effect: 'NO_SCHEDULE' }] },
    autoscaling: { enabled: true, maxNodeCount: 5 },
    management: { autoUpgrade: true, autoRepair: true },
    maxPodsConstraint: { maxPodsPerNode: '32' },
    placementPolicy: { type: 'COMPACT' },
    queuedProvisioning: { enabled: false },
    bestEffortProvisioning: { enabled: true, minProvisionNodes: 1 },
    upgradeSettings: { strategy: 'BLUE_GREEN', blueGreenSettings: { nodePoolSoakDuration: { seconds: '7200' } } },
  };
  const networkConfig = { createPodRange: true, podIpv4CidrBlock: '10.8.0.0/24' };
  await client.createNodePool({ parent: SHOP, nodePool: { ...settings, networkConfig } });
  await wait();
  const [pool] = await client.getNodePool({ name: WEB });
  expect(pool).toMatchObject({
    ...settings,
    status: 'RUNNING',
    podIpv4CidrSize: 26,
    networkConfig: { podIpv4RangeUtilization: 0.5 },
    instanceGroupUrls: [expect.stringContaining('/instanceGroupManagers/gke-shop-web-')],
    selfLink: expect.stringContaining(`/${version}/`),
  });

  await client.updateNodePool({ name: WEB, nodeVersion: CURRENT, etag: pool.etag });
  await wait();
  expect((await client.getNodePool({ name: WEB }))[0].updateInfo.blueGreenInfo.phase).toBe('NODE_POOL_SOAKING');
  await client.completeNodePoolUpgrade({ name: WEB });
  await wait(600);

  const legacy = { projectId: 'demo-project', zone: ZONE, clusterId: 'shop' };
  await client.setNodePoolSize({ ...legacy, nodePoolId: 'web', nodeCount: 5 });
  await wait();
  expect((await client.listNodePools(legacy))[0].nodePools[1]).toMatchObject({
    version: CURRENT,
    status: 'RUNNING_WITH_ERROR',
    statusMessage: expect.stringContaining('IP_SPACE_EXHAUSTED'),
    conditions: [{ canonicalCode: 'RESOURCE_EXHAUSTED' }],
  });

  await client.deleteCluster({ name: SHOP });
  await wait();
  await expect(client.getCluster({ name: SHOP })).rejects.toThrow('Not found');
  expect((await client.listClusters({ parent: 'projects/demo-project/locations/-' }))[0].clusters).toEqual([]);
});
