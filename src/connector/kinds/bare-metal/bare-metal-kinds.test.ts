import { expect, test } from 'vitest';
import {
  ADMIN,
  adminBody,
  BLOCKS,
  bgp,
  CLUSTER,
  clusterBody,
  type Edits,
  MEMBERSHIP,
  metalCloud,
  PODS,
  POOL,
  poolBody,
  V34,
  V35,
  V36,
  workers,
} from '../../../../test/support/bare-metal-fixtures.ts';
import { IN_FULL } from '../../../../test/support/bare-metal-in-full.ts';
import { outcomes, testConnector } from '../../../../test/support/manifests.ts';
import { slipway } from '../../../../test/support/slipway-process.ts';
import { scratchFolder } from '../../../../test/support/test-cloud.ts';

const manifest = (kind: string, name: string, spec: object) => ({
  apiVersion: 'gkeonprem.cnrm.slipway.dev/v1beta1',
  kind,
  metadata: { name },
  spec: { location: 'us-central1', ...(kind === 'BareMetalNodePool' && { clusterRef: { name: 'plant' } }), ...spec },
});
const admin = (edits?: Edits) => manifest('BareMetalAdminCluster', 'admin', adminBody(edits));
const cluster = (edits?: Edits) =>
  manifest(
    'BareMetalCluster',
    'plant',
    clusterBody({ adminClusterMembership: undefined, adminClusterRef: { name: 'admin' }, ...edits }),
  );
const pool = (edits?: Edits) => manifest('BareMetalNodePool', 'line', poolBody(edits));

async function appliedSite(objects = [pool(), cluster(), admin()]) {
  const metal = metalCloud();
  const connector = testConnector(metal);
  expect(new Set(Object.values(outcomes(await connector.apply(objects))))).toEqual(new Set(['create']));
  return { metal, connector };
}

test('every writable field is a field of a spec, and a second apply writes nothing', async () => {
  const objects = Object.entries(IN_FULL).flatMap(([kind, bodies]) =>
    Object.entries(bodies).map(([id, body]) => manifest(kind, id, body)),
  );
  const { metal, connector } = await appliedSite(objects);
  expect(await metal.get(ADMIN)).toMatchObject(IN_FULL.BareMetalAdminCluster.admin);
  for (const [id, body] of Object.entries(IN_FULL.BareMetalCluster))
    expect(await metal.get(CLUSTER.replace('plant', id))).toMatchObject(body);
  expect(await metal.get(POOL)).toMatchObject(IN_FULL.BareMetalNodePool.line);
  await connector.apply(objects);
  expect(connector.writes).toEqual([]);
});

test("adminClusterRef stands for the admin cluster's membership, and status has the outputs", async () => {
  const { connector } = await appliedSite();
  const items = await connector.get([
    cluster({ adminClusterRef: undefined, adminClusterMembership: MEMBERSHIP }),
    pool(),
  ]);
  const ready = [{ type: 'Ready', status: 'True' }];
  expect(items).toMatchObject([
    {
      status: {
        conditions: ready,
        observedState: { adminClusterName: ADMIN, endpoint: '10.200.1.100', state: 'RUNNING' },
      },
    },
    { status: { conditions: ready, observedState: { etag: expect.any(String), status: { version: V35 } } } },
  ]);
});

test('a user cluster names its admin cluster in exactly one way, and a missing one is named in the error', async () => {
  const connector = testConnector(metalCloud());
  await expect(connector.plan([admin(), cluster({ adminClusterMembership: MEMBERSHIP })])).rejects.toThrow(
    'give one of them',
  );
  await expect(connector.plan([cluster({ adminClusterRef: undefined })])).rejects.toThrow('needs adminClusterRef or');
  const { plant } = outcomes(await connector.apply([cluster({ adminClusterRef: { external: 'admin' } })]));
  expect(plant).toContain(`"${ADMIN}" was not found`);
});

test('one apply upgrades the admin cluster first, and a cluster after its other changes', async () => {
  const { metal, connector } = await appliedSite([admin({ bareMetalVersion: V35 }), cluster(), pool()]);
  const results = await connector.apply([
    pool({ nodePoolConfig: workers(2) }),
    cluster({ bareMetalVersion: V36, description: 'New' }),
    admin(),
  ]);
  expect(outcomes(results)).toEqual({ admin: 'update', plant: 'update', line: 'update' });
  expect(connector.writes.map((method) => method.replace('UpdateBareMetal', ''))).toEqual([
    'AdminCluster',
    'Cluster',
    'Cluster',
    'NodePool',
  ]);
  expect((await metal.get(CLUSTER)).status?.versions?.versions).toEqual([{ version: V36, count: '3' }]);
});

test('an empty list of maintenance blocks ends maintenance', async () => {
  const { metal, connector } = await appliedSite([admin(), cluster({ [BLOCKS]: ['10.200.2.0/24'] }), pool()]);
  expect(await metal.get(CLUSTER)).toHaveProperty('maintenanceStatus');
  await connector.apply([admin(), cluster({ [BLOCKS]: [] }), pool()]);
  expect(await metal.get(CLUSTER)).not.toHaveProperty('maintenanceStatus');
});

test('an update sends the etag, and starts over when someone else got there first', async () => {
  const { metal } = await appliedSite();
  const replies: unknown[] = [];
  const connector = testConnector(metal, async (method, _request, proceed) => {
    if (method !== 'UpdateBareMetalCluster') return proceed();
    if (!replies.length) await metal.update(CLUSTER, { 'proxy.uri': 'http://theirs' });
    const reply = proceed();
    replies.push(
      await reply.then(
        () => 'OK',
        ({ code }) => code,
      ),
    );
    return reply;
  });
  expect(outcomes(await connector.apply([admin(), cluster({ description: 'Mine' })])).plant).toBe('update');
  expect(replies).toEqual(['ABORTED', 'OK']);
  expect(await metal.get(CLUSTER)).toMatchObject({ description: 'Mine', proxy: { uri: 'http://theirs' } });
});

test.each<[Edits, string]>([
  [{ [PODS]: ['172.16.0.0/16'] }, `spec.${PODS} cannot change`],
  [{ 'loadBalancer.vipConfig.ingressVip': '10.200.1.113' }, 'spec.loadBalancer.vipConfig.ingressVip cannot change'],
  [{ 'loadBalancer.metalLbConfig': undefined, 'loadBalancer.bgpLbConfig': bgp() }, 'from metalLbConfig to bgpLbConfig'],
  [{ adminClusterRef: { external: 'other' } }, 'spec.adminClusterRef cannot change'],
])('the plan refuses a change of what is immutable', async (edits, message) => {
  const { connector } = await appliedSite();
  expect(outcomes(await connector.plan([admin(), cluster(edits), pool()])).plant).toContain(message);
});

test("the API's warnings and preflight failures reach the user", async () => {
  const connector = testConnector(metalCloud({ config: { bareMetal: { unreachable: ['10.200.2.10'] } } }));
  const results = await connector.apply([
    admin(),
    cluster({ bareMetalVersion: V34, 'nodeConfig.maxPodsPerNode': 10 }),
    pool(),
  ]);
  expect(JSON.stringify(results.find(({ object }) => object.endsWith('plant')))).toContain('10 is outside 32 to 250');
  expect(outcomes(results).line).toContain('the machine 10.200.2.10 is unreachable');
});

test('apply brings up a cluster that was left in ERROR', async () => {
  const data = scratchFolder();
  const broken = metalCloud({ data, config: { bareMetal: { unreachable: ['10.200.1.2'] } } });
  await broken.cluster({}, { allowPreflightFailure: true });
  await broken.close();
  const metal = metalCloud({ data, config: {} });
  expect(outcomes(await testConnector(metal).apply([admin(), cluster()])).plant).toBe('update');
  expect((await metal.get(CLUSTER)).state).toBe('RUNNING');
});

test('deleting a cluster spares pools that the files do not hold', async () => {
  const { metal } = await appliedSite();
  const { plant } = outcomes(await testConnector(metal).delete([admin(), cluster()]));
  expect(plant).toContain('still has node pools (line)');
});

test('the example site applies, and its plan says that deleting the admin cluster only unenrolls it', async () => {
  const data = scratchFolder();
  const run = async (...command: string[]) =>
    (await slipway([...command, '-f', 'examples/bare-metal-site', '--data', data])).stdout;
  expect(await run('apply')).toContain('4 created');
  expect(await run('plan', '--delete')).toMatch(/plant-admin\n.*only unenrolls it/);
  expect(await run('delete')).toContain('4 deleted');
});
