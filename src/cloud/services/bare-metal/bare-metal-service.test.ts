import { describe, expect, test } from 'vitest';
import {
  ADMIN,
  addressPools,
  adminBody,
  BLOCKS,
  bgp,
  CLUSTER,
  CONTROL_PLANE,
  clusterBody,
  type Edits,
  MEMBERSHIP,
  machines,
  metalCloud,
  metalSite,
  PARENT,
  PODS,
  POOL,
  poolBody,
  SERVICES,
  V35,
  workers,
} from '../../../../test/support/bare-metal-fixtures.ts';
import { expectRefusal } from '../../../../test/support/test-cloud.ts';
import type { ListBareMetalClustersResponse } from '../../../api/generated/gkeonprem.v1.ts';
import { loadSchema } from '../../../api/schema.ts';
import { bareMetalService } from './bare-metal-service.ts';

const everySite = [ADMIN, CLUSTER, POOL];

test('every method has a handler', () => {
  expect(Object.keys(bareMetalService.handlers).sort()).toEqual(Object.keys(loadSchema('gkeonprem.v1').methods).sort());
});

test('the server sets the outputs, whatever a client sends for them', async () => {
  const sent = {
    uid: 'mine',
    endpoint: '1.1.1.1',
    state: 'ERROR',
    deleteTime: '2020-01-01T00:00:00Z',
    localName: 'x',
    'upgradePolicy.pause': true,
  };
  const metal = await metalSite({}, { cluster: sent });
  await metal.update(CLUSTER, sent);
  const cluster = await metal.get(CLUSTER);
  expect(cluster).toMatchObject({
    uid: expect.stringMatching(/^[0-9a-f-]{36}$/),
    createTime: expect.any(String),
    endpoint: '10.200.1.100',
    state: 'RUNNING',
    localName: 'plant',
    localNamespace: 'cluster-plant',
    adminClusterName: ADMIN,
    fleet: { membership: 'projects/123456789012/locations/us-central1/memberships/plant' },
    status: { versions: { versions: [{ version: V35, count: '2' }] } },
  });
  expect([cluster.deleteTime, cluster.upgradePolicy?.pause]).toEqual([undefined, undefined]);
});

test('defaults fill the blocks that were given, and add none', async () => {
  const metal = await metalSite(
    {},
    {
      cluster: { nodeAccessConfig: {}, nodeConfig: {}, binaryAuthorization: {} },
      pool: { 'nodePoolConfig.kubeletConfig': {} },
    },
  );
  expect(await metal.get(CLUSTER)).toMatchObject({
    nodeAccessConfig: { loginUser: 'root' },
    nodeConfig: { maxPodsPerNode: '110' },
    binaryAuthorization: { evaluationMode: 'DISABLED' },
  });
  expect((await metal.get(POOL)).nodePoolConfig).toMatchObject({
    operatingSystem: 'LINUX',
    kubeletConfig: { registryPullQps: 5, registryBurst: 10 },
  });
  expect(await metal.get(ADMIN)).not.toHaveProperty('nodeAccessConfig');
});

test.each<Edits>([
  { 'loadBalancer.metalLbConfig': undefined, 'loadBalancer.bgpLbConfig': bgp() },
  { 'networkConfig.multipleNetworkInterfacesConfig.enabled': true },
])('BGP or several interfaces turn advanced networking on', async (edits) => {
  expect((await metalCloud().cluster(edits)).response?.networkConfig?.advancedNetworking).toBe(true);
});

test('a patch with no mask changes the fields that it has, and a mask clears those that it lacks', async () => {
  const metal = await metalSite({}, { cluster: { description: 'Plant', 'proxy.uri': 'http://proxy' } });
  await metal.update(CLUSTER, { 'proxy.noProxy': ['localhost'] }, { updateMask: undefined });
  expect(await metal.get(CLUSTER)).toMatchObject({
    description: 'Plant',
    proxy: { uri: 'http://proxy', noProxy: ['localhost'] },
  });
  await metal.update(CLUSTER, { description: 'Unmasked' }, { updateMask: 'proxy.no_proxy' });
  const { description, proxy } = await metal.get(CLUSTER);
  expect({ description, proxy }).toEqual({ description: 'Plant', proxy: { uri: 'http://proxy' } });
});

test.each(everySite)('a stale etag aborts a change to %s', async (name) => {
  const metal = await metalSite();
  const { etag } = await metal.get(name);
  const annotate = (value: string) =>
    metal.update(name, { etag, annotations: { value } }, { updateMask: 'annotations' });
  const { response } = await annotate('first');
  await expectRefusal(annotate('second'), 'ABORTED', 'etag');
  await expectRefusal(metal.unenroll(name, { etag }), 'ABORTED', 'etag');
  const force = name === CLUSTER || undefined;
  expect((await metal.unenroll(name, { etag: response?.etag, force })).done).toBe(true);
});

test('validateOnly changes nothing, and gives a finished operation that can be fetched, at any pace', async () => {
  const metal = await metalSite({ pace: 'manual' });
  const read = () => Promise.all(everySite.map((name) => metal.get(name)));
  const [before, dry] = [await read(), { validateOnly: true }];
  for (const operation of [
    await metal.create(`${CLUSTER}-2`, clusterBody(), dry),
    await metal.update(CLUSTER, { description: 'Dry' }, dry),
    await metal.update(POOL, { nodePoolConfig: workers(3) }, dry),
    await metal.delete(POOL, dry),
    await metal.unenroll(ADMIN, dry),
  ])
    expect(await metal.operation(operation)).toMatchObject({ done: true, response: {} });
  await metal.finish();
  expect(await read()).toEqual(before);
  await expectRefusal(metal.get(`${CLUSTER}-2`), 'NOT_FOUND');
});

test("allowMissing makes a patch create, with creation's checks, and a removal succeed", async () => {
  const metal = metalCloud();
  const upsert = { allowMissing: true, updateMask: 'description' };
  await expectRefusal(metal.update(CLUSTER, { description: 'Plant' }), 'NOT_FOUND');
  await expectRefusal(metal.update(CLUSTER, { description: 'Plant' }, upsert), 'INVALID_ARGUMENT', 'is required');
  for (const remove of [metal.delete, metal.unenroll]) {
    await expectRefusal(remove(CLUSTER), 'NOT_FOUND');
    expect(await remove(CLUSTER, { allowMissing: true, etag: 'stale' })).toMatchObject({ done: true, response: {} });
  }
  await metal.update(CLUSTER, clusterBody(), upsert);
  expect((await metal.update(POOL, poolBody(), { allowMissing: true })).metadata.type).toBe('CREATE');
  expect(await metal.get(CLUSTER)).toMatchObject(clusterBody());
});

test('the basic view has only the name and the membership', async () => {
  const metal = await metalSite();
  expect(await Promise.all(everySite.map((name) => metal.get(name, { view: 'BASIC' })))).toEqual([
    { name: ADMIN, fleet: { membership: MEMBERSHIP } },
    { name: CLUSTER, adminClusterMembership: MEMBERSHIP },
    { name: POOL },
  ]);
  expect(await metal.rpc('ListBareMetalNodePools', { parent: CLUSTER, view: 'BASIC' })).toEqual({
    bareMetalNodePools: [{ name: POOL }],
  });
});

test('lists span locations and come in pages of 50, and only that of user clusters takes a filter', async () => {
  const metal = metalCloud();
  const far = 'projects/demo-project/locations/us-west1/bareMetalClusters/far';
  await Promise.all(Array.from({ length: 50 }, (_, at) => metal.create(`${CLUSTER}-${at}`, clusterBody())));
  await metal.create(far, clusterBody({ description: 'Far away' }));
  const list = (request?: object) =>
    metal.rpc<ListBareMetalClustersResponse>('ListBareMetalClusters', {
      parent: 'projects/demo-project/locations/-',
      ...request,
    });
  const { bareMetalClusters, nextPageToken: pageToken } = await list();
  expect(bareMetalClusters).toHaveLength(50);
  const onlyFar = { bareMetalClusters: [expect.objectContaining({ name: far })] };
  expect(await list({ pageToken })).toEqual(onlyFar);
  expect(await list({ filter: 'description="Far*" AND state=RUNNING', view: 'BASIC' })).toEqual(onlyFar);
  await expectRefusal(metal.rpc('ListBareMetalAdminClusters', { parent: PARENT, filter: 'a' }), 'INVALID_ARGUMENT');
  await expectRefusal(metal.rpc('ListBareMetalNodePools', { parent: CLUSTER }), 'NOT_FOUND');
});

test('the operations on a resource also show under its name', async () => {
  const metal = await metalSite();
  const operation = await metal.update(POOL, { displayName: 'Line' });
  const count = async (name: string) =>
    (await metal.call('gkeonprem.v1/Operations.ListOperations', { name })).operations?.length;
  expect(await Promise.all([PARENT, ...everySite].map(count))).toEqual([4, 1, 1, 2]);
  const under = (name: string) => metal.operation({ ...operation, name: operation.name.replace(PARENT, name) });
  expect(await under(POOL)).toEqual(operation);
  await expectRefusal(under(CLUSTER), 'NOT_FOUND');
});

test('each resource keeps an IAM policy, which goes when it does', async () => {
  const metal = await metalSite();
  const read = (resource: string) => metal.call('gkeonprem.v1/IAMPolicy.GetIamPolicy', { resource });
  for (const [at, resource] of everySite.entries()) {
    const bindings = [{ role: 'roles/gkeonprem.viewer', members: [`user:ops-${at}@example.com`] }];
    expect((await read(resource)).bindings).toBeUndefined();
    await metal.call('gkeonprem.v1/IAMPolicy.SetIamPolicy', { resource, policy: { bindings } });
    expect((await read(resource)).bindings).toEqual(bindings);
  }
  await metal.delete(CLUSTER, { force: true });
  await expectRefusal(read(POOL), 'NOT_FOUND');
  await metal.cluster();
  await metal.pool();
  expect([(await read(CLUSTER)).bindings, (await read(POOL)).bindings]).toEqual([undefined, undefined]);
});

describe("values like those of the Terraform provider's published examples", () => {
  const blocks = { [PODS]: ['10.240.0.0/13'], [SERVICES]: ['172.26.0.0/16'] };
  const pools = addressPools('10.200.1.112/32', '10.200.1.113/32', 'fd00:1::f/128', 'fd00:1::10/128');

  test('are accepted in an admin cluster', async () => {
    const body = adminBody({
      ...blocks,
      bareMetalVersion: '1.13.4',
      'nodeConfig.maxPodsPerNode': '250',
      'controlPlane.apiServerArgs': [{ argument: 'made up', value: 'any thing' }],
      'proxy.uri': 'not a uri',
    });
    expect((await metalCloud().create(ADMIN, body)).response).toMatchObject(body);
  });

  test.each<Edits>([
    { metalLbConfig: { addressPools: pools } },
    { manualLbConfig: { enabled: true } },
    {
      bgpLbConfig: bgp({
        asn: '123456',
        bgpPeerConfigs: [{ asn: '123457', ipAddress: '10.0.0.1', controlPlaneNodes: ['test-node'] }],
        addressPools: pools,
        'loadBalancerNodePoolConfig.nodePoolConfig': machines('10.200.0.9'),
      }),
    },
  ])('are accepted in a user cluster', async (kind) => {
    const body = clusterBody({
      ...blocks,
      bareMetalVersion: '1.12.3',
      adminClusterMembership: 'projects/870316890899/locations/global/memberships/elsewhere',
      [CONTROL_PLANE]: machines('10.200.0.9'),
      loadBalancer: { ...clusterBody().loadBalancer, metalLbConfig: undefined, ...kind },
      [BLOCKS]: ['192.168.0.1/20'],
      'nodeConfig.maxPodsPerNode': '10',
      'nodeAccessConfig.loginUser': 'test@example.com',
    });
    expect((await metalCloud().create(CLUSTER, body)).response).toMatchObject(JSON.parse(JSON.stringify(body)));
  });
});
