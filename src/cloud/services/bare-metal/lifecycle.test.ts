import { describe, expect, test } from 'vitest';
import {
  ADMIN,
  BLOCKS,
  CLUSTER,
  CONTROL_PLANE,
  machines,
  metalCloud,
  metalSite,
  PARENT,
  POOL,
  poolBody,
  V35,
  V36,
  workers,
} from '../../../../test/support/bare-metal-fixtures.ts';
import { expectRefusal, scratchFolder } from '../../../../test/support/test-cloud.ts';
import { SECONDS } from './durations.ts';
import { allNodes } from './resource-nodes.ts';

const OTHER = `${CLUSTER}/bareMetalNodePools/other`;
const without = (...unreachable: string[]) => ({ config: { bareMetal: { unreachable } } });

/** A running site, some of whose machines have since stopped answering. */
async function siteThatLost(...addresses: string[]) {
  const data = scratchFolder();
  await (await metalSite({ data })).close();
  return metalCloud({ data, ...without(...addresses) });
}

test('a cluster is readable at once, takes 15 minutes in four stages, and stops before it goes', async () => {
  const metal = metalCloud({ pace: 'manual' });
  const operation = await metal.cluster();
  await metal.advance(15 * 60 - 1);
  expect(await metal.get(CLUSTER)).toMatchObject({
    state: 'PROVISIONING',
    reconciling: true,
    status: { conditions: [{ type: 'ClusterRunning', state: 'STATE_FALSE' }] },
  });
  await metal.advance(1);
  const cluster = await metal.get(CLUSTER);
  expect(cluster).toMatchObject({
    state: 'RUNNING',
    status: { version: V35, conditions: [{ state: 'STATE_TRUE', lastTransitionTime: cluster.updateTime }] },
  });
  expect(cluster.reconciling).toBeUndefined();
  const { metadata, response } = await metal.operation(operation);
  expect(response).toEqual({ '@type': 'type.googleapis.com/google.cloud.gkeonprem.v1.BareMetalCluster', ...cluster });
  expect(metadata).toMatchObject({ type: 'CREATE', verb: 'create', target: CLUSTER, apiVersion: 'v1' });
  expect(metadata.progress?.stages).toMatchObject(
    ['PREFLIGHT_CHECK', 'CONFIGURE', 'DEPLOY', 'HEALTH_CHECK'].map((stage) => ({ stage, state: 'SUCCEEDED' })),
  );

  await metal.delete(CLUSTER);
  expect(await metal.get(CLUSTER)).toMatchObject({ state: 'STOPPING', reconciling: true });
  await metal.finish();
  await expectRefusal(metal.get(CLUSTER), 'NOT_FOUND');
});

test('a busy resource refuses a second change, but pools do not hold each other up', async () => {
  const metal = await metalSite({ pace: 'manual' });
  const { name } = await metal.update(POOL, { displayName: 'Line' });
  expect(await metal.get(POOL)).toMatchObject({
    state: 'RECONCILING',
    status: { conditions: [{ type: 'NodePoolRunning' }] },
  });
  await expectRefusal(metal.update(POOL, { displayName: 'Again' }), 'ABORTED', name);
  await expectRefusal(metal.delete(CLUSTER, { force: true }), 'ABORTED', name);
  await expectRefusal(metal.update(CLUSTER, { bareMetalVersion: V36 }), 'ABORTED', name);
  await metal.create(OTHER, poolBody({ nodePoolConfig: workers(1, 3) }));
  await metal.update(CLUSTER, { description: 'Plant' });
  await metal.finish();
  for (const each of [CLUSTER, POOL, OTHER]) expect((await metal.get(each)).state).toBe('RUNNING');
});

test('a cancelled creation leaves a cluster in ERROR, which takes no pools until a patch brings it up', async () => {
  const metal = metalCloud({ pace: 'manual' });
  const operation = await metal.cluster();
  await metal.advance(300);
  await metal.cancel(operation);
  expect(await metal.get(CLUSTER)).toMatchObject({
    state: 'ERROR',
    status: { errorMessage: 'The operation was cancelled' },
  });
  await expectRefusal(metal.pool(), 'FAILED_PRECONDITION', 'never came up');
  await metal.update(CLUSTER, { description: 'Second try' });
  await metal.finish();
  const { state, status } = await metal.get(CLUSTER);
  expect([state, status?.errorMessage, status?.version]).toEqual(['RUNNING', undefined, V35]);
});

test('a pool holds both its old and its new machines during a change, and a cancellation gives the new ones back', async () => {
  const metal = await metalSite({ pace: 'manual' });
  const operation = await metal.update(POOL, { nodePoolConfig: workers(1, 3) });
  const take = (subnet: number) => metal.create(OTHER, poolBody({ nodePoolConfig: workers(1, subnet) }));
  for (const subnet of [2, 3]) await expectRefusal(take(subnet), 'INVALID_ARGUMENT', 'already a node');
  await metal.cancel(operation);
  expect((await metal.get(POOL)).nodePoolConfig).toMatchObject(workers(1));
  expect((await take(3)).error).toBeUndefined();
});

test("a node's own labels beat its pool's", async () => {
  const nodeConfigs = [{ nodeIp: '10.200.2.10', labels: { line: 'east' } }];
  const metal = await metalSite({}, { pool: { nodePoolConfig: { labels: { line: 'any', hall: 'a' }, nodeConfigs } } });
  expect(metal.run((cloud) => allNodes(cloud, POOL))).toMatchObject([{ labels: { line: 'east', hall: 'a' } }]);
});

describe('preflight checks', () => {
  const failure = { state: 'STATE_FAILURE', reason: 'the machine 10.200.1.2 is unreachable' };

  test.each([{}, { validateOnly: true }])('fail the operation and leave nothing behind, with %o', async (flags) => {
    const metal = metalCloud(without('10.200.1.0/30'));
    await metal.admin();
    const { error } = await metal.operation(await metal.cluster({}, flags));
    expect(error).toMatchObject({
      code: 9,
      message: expect.stringContaining(failure.reason),
      details: [{ validationCheck: { scenario: 'CREATE', status: { result: [failure] } } }],
    });
    await expectRefusal(metal.get(CLUSTER, { allowMissing: true }), 'NOT_FOUND');
    await expectRefusal(
      metal.call('gkehub.v1/GkeHub.GetMembership', { name: `${PARENT}/memberships/plant` }),
      'NOT_FOUND',
    );
  });

  test('with allowPreflightFailure leave a record that only allowMissing shows, and that a patch fixes', async () => {
    const metal = metalCloud(without('10.200.1.2'));
    await metal.admin();
    expect((await metal.cluster({}, { allowPreflightFailure: true })).metadata.progress?.stages).toMatchObject([
      { state: 'FAILED' },
    ]);
    await expectRefusal(metal.get(CLUSTER), 'NOT_FOUND', 'allowMissing');
    expect(await metal.rpc('ListBareMetalClusters', { parent: PARENT })).toEqual({});
    const record = { state: 'ERROR', validationCheck: { scenario: 'CREATE', status: { result: [failure] } } };
    expect(await metal.get(CLUSTER, { allowMissing: true })).toMatchObject(record);
    expect(await metal.rpc('ListBareMetalClusters', { parent: PARENT, allowMissing: true })).toMatchObject({
      bareMetalClusters: [record],
    });
    await expectRefusal(metal.cluster(), 'ALREADY_EXISTS');

    await metal.update(CLUSTER, {
      [CONTROL_PLANE]: machines('10.200.1.3'),
      'loadBalancer.vipConfig.controlPlaneVip': '10.200.1.99',
    });
    const fixed = await metal.get(CLUSTER);
    expect(fixed).toMatchObject({ state: 'RUNNING', endpoint: '10.200.1.99' });
    expect(fixed.validationCheck).toEqual({ scenario: 'UPDATE', status: {} });
  });

  test('that fail on an update leave the settings as they were', async () => {
    const metal = await metalSite(without('10.200.9.11'));
    expect((await metal.update(CLUSTER, { [CONTROL_PLANE]: workers(3, 9) })).error?.code).toBe(9);
    expect(await metal.get(CLUSTER)).toMatchObject({
      state: 'RUNNING',
      controlPlane: { controlPlaneNodePoolConfig: { nodePoolConfig: machines('10.200.1.2') } },
      validationCheck: { scenario: 'UPDATE', status: { result: [{ description: '10.200.9.11' }] } },
    });
    expect((await metal.create(OTHER, poolBody({ nodePoolConfig: workers(2, 9) }))).error?.message).toContain(
      '10.200.9.11',
    );
    await expectRefusal(metal.get(OTHER), 'NOT_FOUND');
  });
});

describe('a machine that stops answering', () => {
  test('degrades its pool and its cluster and stops an upgrade, until it is replaced', async () => {
    const metal = await siteThatLost('10.200.2.10');
    const degraded = { state: 'DEGRADED', status: { errorMessage: 'Machines are unreachable: 10.200.2.10' } };
    for (const name of [CLUSTER, POOL]) expect(await metal.get(name)).toMatchObject(degraded);
    expect((await metal.update(CLUSTER, { bareMetalVersion: V36 })).error?.message).toContain('10.200.2.10');
    await metal.update(POOL, { nodePoolConfig: workers(1, 3) });
    expect((await metal.update(CLUSTER, { bareMetalVersion: V36 })).response?.state).toBe('RUNNING');
  });

  test('does no harm in maintenance', async () => {
    const metal = await siteThatLost('10.200.2.10');
    await metal.update(CLUSTER, { [BLOCKS]: ['10.200.2.10/32'] });
    expect((await metal.update(CLUSTER, { bareMetalVersion: V36 })).response?.state).toBe('RUNNING');
  });

  test("as the admin cluster's only one, stops every change, but ignoreErrors removes the records", async () => {
    const metal = await siteThatLost('10.200.0.2');
    const lost = `admin cluster ${ADMIN} is unreachable`;
    expect((await metal.update(CLUSTER, { description: 'Plant' })).error?.message).toContain(lost);
    for (const [remove, name] of [
      [metal.delete, POOL],
      [metal.delete, CLUSTER],
      [metal.unenroll, ADMIN],
    ] as const) {
      expect((await remove(name)).error?.message).toContain(lost);
      expect((await metal.get(name)).reconciling).toBeUndefined();
      expect((await remove(name, { ignoreErrors: true })).error).toBeUndefined();
      await expectRefusal(metal.get(name), 'NOT_FOUND');
    }
    await expectRefusal(metal.cluster(), 'ALREADY_EXISTS', 'still runs on the premises');
  });
});

describe('maintenance blocks', () => {
  const drainStatus = async (metal: ReturnType<typeof metalCloud>, name = CLUSTER) =>
    (await metal.get(name)).maintenanceStatus?.machineDrainStatus;

  test('drain the machines inside them, and give them back when they are removed', async () => {
    const metal = await metalSite({ pace: 'manual' }, { pool: { nodePoolConfig: workers(3) } });
    await metal.update(CLUSTER, { [BLOCKS]: ['10.200.2.11/31', '172.16.0.0/12'] });
    await metal.advance(SECONDS.preflight + SECONDS.update);
    const inside = workers(2).nodeConfigs;
    expect(await drainStatus(metal)).toEqual({ drainingMachines: inside.map((node) => ({ ...node, podCount: 12 })) });
    await metal.advance(SECONDS.drain);
    expect(await drainStatus(metal)).toEqual({ drainedMachines: inside });
    await metal.update(CLUSTER, { [BLOCKS]: [] });
    await metal.finish();
    expect(await drainStatus(metal)).toBeUndefined();
  });

  test("take in a machine that joins later, and an admin cluster's own", async () => {
    const blocks = { [BLOCKS]: ['10.200.0.0/24', '10.200.2.0/24'] };
    const metal = await metalSite({}, { admin: blocks, cluster: blocks });
    expect(await drainStatus(metal)).toEqual({ drainedMachines: [{ nodeIp: '10.200.2.10' }] });
    expect(await drainStatus(metal, ADMIN)).toEqual({ drainedMachines: [{ nodeIp: '10.200.0.2' }] });
  });
});
