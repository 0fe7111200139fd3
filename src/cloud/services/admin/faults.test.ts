import { expect, test } from 'vitest';
import { CLUSTER, metalCloud, POOL } from '../../../../test/support/bare-metal-fixtures.ts';
import { edgeCloud, PARENT, ZONE } from '../../../../test/support/edge-fixtures.ts';
import { expectRefusal, testServer } from '../../../../test/support/test-cloud.ts';
import { controlsOf } from '../../../app/controls.ts';

function faultyCloud(options?) {
  const edge = edgeCloud(options);
  return { ...edge, ...controlsOf(edge) };
}
const codeOf = (call) =>
  call.then(
    () => 'OK',
    ({ code }) => code,
  );

test('an error meets only its method, for its count, and cached replies too', async () => {
  const { cloud, rest } = await testServer();
  const { addFault, listFaults } = controlsOf(cloud);
  const status = async (path) => (await rest('GET', `/edgecontainer/v1/${PARENT}/${path}`)).status;
  expect(await status('serverConfig')).toBe(200);
  await addFault({ kind: 'error', target: 'edgecontainer.*/*.GetServerConfig', code: 'RESOURCE_EXHAUSTED', count: 2 });
  const seen = [];
  for (const path of ['serverConfig', 'clusters', 'serverConfig', 'serverConfig']) seen.push(await status(path));
  expect(seen).toEqual([429, 200, 429, 200]);
  expect(await listFaults()).toMatchObject([{ id: '1', fired: 2 }]);
});

test('a rate picks the same calls for the same seed, and about its share of them', async () => {
  async function run(seed) {
    const edge = faultyCloud();
    await edge.addFault({ kind: 'error', target: '*', rate: 0.2, seed });
    return Promise.all(Array.from({ length: 300 }, () => codeOf(edge.machines())));
  }
  const first = await run(7);
  expect(await run(7)).toEqual(first);
  expect(await run(8)).not.toEqual(first);
  expect(Math.abs(first.filter((code) => code === 'UNAVAILABLE').length - 60)).toBeLessThan(21);
});

test('a lost reply leaves its effect, and a delayed call is overtaken', async () => {
  const edge = faultyCloud();
  await edge.addFault({ kind: 'error', target: 'CreateCluster', afterEffect: true });
  await expectRefusal(edge.create(), 'UNAVAILABLE');
  await edge.addFault({ kind: 'delay', target: 'GetCluster', delay: '200ms', count: 1 });
  const order = [];
  await Promise.all(['delayed', 'prompt'].map((name) => edge.get().then(() => order.push(name))));
  expect(order).toEqual(['prompt', 'delayed']);
});

test('an upgrade fails part-way, and can be run again', async () => {
  const edge = faultyCloud();
  await edge.create({ releaseChannel: 'NONE', controlPlane: { local: { nodeLocation: ZONE } } });
  await edge.addFault({ kind: 'operation', target: 'UpgradeCluster', count: 1, message: 'disk on fire' });
  expect((await edge.upgrade('1.13.0')).error).toMatchObject({ code: 13, message: 'disk on fire' });
  expect((await edge.machines()).slice(0, 3).map(({ version }) => version)).toEqual(['1.13.0', '1.12.0', '1.12.0']);
  expect(await edge.get()).toMatchObject({ status: 'ERROR', maintenanceEvents: [{ state: 'FAILED' }] });
  await edge.upgrade('1.13.0');
  expect(await edge.get()).toMatchObject({ status: 'RUNNING', controlPlaneVersion: '1.13.0' });
});

test('an operation that cannot abort fails with nothing done, and a refused call uses up no fault', async () => {
  const edge = faultyCloud();
  await edge.create();
  await edge.createPool();
  await edge.addFault({ kind: 'operation', target: 'UpdateNodePool', count: 1 });
  await expectRefusal(edge.updatePool({ nodeCount: 99 }), 'FAILED_PRECONDITION');
  const failed = await edge.updatePool({ nodeCount: 3 });
  expect(await edge.operation(failed)).toMatchObject({ done: true, error: { code: 13 } });
  expect(await edge.hosts('tills')).toHaveLength(1);
  expect((await edge.updatePool({ nodeCount: 3 })).error).toBeUndefined();
});

test('a dead edge machine is disabled, takes no node, and stops an upgrade until its pool leaves it', async () => {
  const edge = faultyCloud();
  await edge.create({ releaseChannel: 'NONE' });
  await edge.addFault({ kind: 'machine', target: 'customer-a-01' });
  await edge.createPool({ nodeCount: 2 });
  expect(await edge.hosts('tills')).toEqual(['customer-a-02', 'customer-a-03']);
  await edge.addFault({ kind: 'machine', target: `${PARENT}/machines/customer-a-02` });
  expect((await edge.upgrade('1.13.0')).error.message).toContain('customer-a-02 is down');
  await edge.updatePool({ nodeCount: 1 });
  expect(await edge.hosts('tills')).toEqual(['customer-a-03']);
  expect((await edge.upgrade('1.13.0')).error).toBeUndefined();
  const disabled = async () => (await edge.machines()).filter((machine) => machine.disabled).length;
  expect(await disabled()).toBe(2);
  await edge.clearFaults(['1']);
  expect(await disabled()).toBe(1);
});

test('a dead bare-metal machine degrades its pool and its cluster until it is back', async () => {
  const metal = metalCloud();
  const { addFault, clearFaults } = controlsOf(metal);
  await metal.cluster();
  await metal.pool();
  const states = async () => [(await metal.get(CLUSTER)).state, (await metal.get(POOL)).state];
  await addFault({ kind: 'machine', target: '10.200.2.10' });
  expect(await states()).toEqual(['DEGRADED', 'DEGRADED']);
  await clearFaults();
  expect(await states()).toEqual(['RUNNING', 'RUNNING']);
});

test('work on a cluster waits while its zone is cut off, and the cluster then syncs', async () => {
  const edge = faultyCloud({ pace: 'manual' });
  await Promise.all([edge.create(), edge.create({}, 'no-nodes')]);
  await edge.createPool();
  await edge.advanceClock('1h');
  const state = async (id?) => (await edge.get(id)).connectionState.state;
  await edge.addFault({ kind: 'disconnect', target: ZONE });
  expect([await state(), await state('no-nodes')]).toEqual(['DISCONNECTED', 'CONNECTED']);
  const resize = await edge.updatePool({ nodeCount: 2 });
  await edge.advanceClock('7d');
  expect((await edge.operation(resize)).done).toBeUndefined();
  expect((await edge.operation(resize)).metadata.statusMessage).toContain('is disconnected');
  await edge.clearFaults();
  expect(await state()).toBe('CONNECTED_AND_SYNCING');
  await edge.advanceClock('1h');
  expect([await state(), (await edge.operation(resize)).done]).toEqual(['CONNECTED', true]);
  expect((await edge.operation(resize)).metadata.statusMessage).toBeUndefined();
});

test('a key is disabled and restored', async () => {
  const edge = faultyCloud();
  await edge.call('cloudkms.v1/KeyManagementService.CreateKeyRing', { parent: PARENT, keyRingId: 'ring', keyRing: {} });
  const request = {
    parent: `${PARENT}/keyRings/ring`,
    cryptoKeyId: 'disks',
    cryptoKey: { purpose: 'ENCRYPT_DECRYPT' },
  };
  const key = await edge.call('cloudkms.v1/KeyManagementService.CreateCryptoKey', request);
  await edge.create({ controlPlaneEncryption: { kmsKey: key.name } });
  const state = async () => (await edge.get()).controlPlaneEncryption.kmsKeyState;
  await edge.addFault({ kind: 'key', target: 'disks' });
  expect(await state()).toBe('KMS_KEY_STATE_KEY_UNAVAILABLE');
  await edge.clearFaults();
  expect(await state()).toBe('KMS_KEY_STATE_KEY_AVAILABLE');
});

test.each([
  [{ kind: 'error', target: 'CreateClutser' }, 'INVALID_ARGUMENT', 'matches no method'],
  [{ kind: 'error', target: 'AddFault' }, 'INVALID_ARGUMENT', 'matches no method'],
  [{ kind: 'error', target: '*', code: 'BROKEN' }, 'INVALID_ARGUMENT', 'code'],
  [{ kind: 'error', target: '*', rate: 0 }, 'INVALID_ARGUMENT', 'rate'],
  [{ kind: 'delay', target: '*' }, 'INVALID_ARGUMENT', 'delay'],
  [{ kind: 'machine', target: 'customer-a-01', count: 1 }, 'INVALID_ARGUMENT', 'count: does not apply'],
  [{ kind: 'machine', target: 'nowhere-01' }, 'NOT_FOUND', 'nowhere-01'],
])('refuses the fault %j', async (fault, code, message) => {
  const edge = faultyCloud();
  await expectRefusal(edge.addFault(fault), code, message);
  expect(await edge.listFaults()).toEqual([]);
});
