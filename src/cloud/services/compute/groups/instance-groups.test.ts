import { expect, test } from 'vitest';
import {
  expectInvalid,
  expectRefused,
  inSubnet,
  REGION,
  ROOT,
  testCompute,
  vm,
  ZONE,
} from '../../../../../test/support/compute-fixtures.ts';

const GROUP = `${ZONE}/instanceGroups/g`;

async function withGroup() {
  const compute = await testCompute();
  const { post, network, subnet, instance } = compute;
  await network('n');
  await Promise.all([subnet('s', 'n', '10.0.0.0/24'), subnet('other', 'n', '10.1.0.0/24')]);
  await Promise.all([instance('a', inSubnet('s')), instance('b', inSubnet('s')), instance('c', inSubnet('other'))]);
  await post(`${ZONE}/instanceGroups`, { name: 'g', namedPorts: [{ name: 'http', port: 80 }] });
  const listed = (names: string[]) => ({
    instances: names.map((name) => ({ instance: name.includes('/') ? name : `${ZONE}/instances/${name}` })),
  });
  return {
    ...compute,
    listed,
    add: (...names: string[]) => post(`${GROUP}/addInstances`, listed(names)),
    drop: (...names: string[]) => post(`${GROUP}/removeInstances`, listed(names)),
    members: async (query = '', body?: object) => {
      const { items = [] } = await post(`${GROUP}/listInstances${query}`, body);
      return items.map((item: { instance: string }) => item.instance.split('/').at(-1));
    },
  };
}

test("members must exist in the group's zone, and a change applies wholly or not at all", async () => {
  const { add, drop, post, members } = await withGroup();
  await post(
    'zones/us-central1-b/instances',
    vm('far', { ...inSubnet('s'), machineType: 'zones/us-central1-b/machineTypes/e2-small' }),
  );
  await expectRefused(add('a', 'nope'), 404, 'notFound');
  await expectInvalid(add('a', 'zones/us-central1-b/instances/far'), 'zone');
  expect(await members()).toEqual([]);
  await add('a');
  await expectRefused(drop('a', 'b'), 400, 'memberNotFound');
  await expectRefused(drop('nope'), 404, 'notFound');
  expect(await members()).toEqual(['a']);
});

test('the first member gives the network and the subnet, which an emptied group may change', async () => {
  const { add, drop, get, instance } = await withGroup();
  expect(await get(GROUP)).not.toHaveProperty('network');
  await add('a');
  expect(await get(GROUP)).toMatchObject({
    network: `${ROOT}/global/networks/n`,
    subnetwork: `${ROOT}/${REGION}/subnetworks/s`,
  });
  await expectRefused(add('c'), 400, 'wrongSubnetwork', 'is expected to be in the subnetwork');
  await instance('elsewhere');
  await expectRefused(add('elsewhere'), 400, 'wrongNetwork');
  await drop('a');
  await add('c');
  expect((await get(GROUP)).subnetwork).toMatch(/\/other$/);
});

test('an instance joins a group once, may join several, and leaves them all when it is deleted', async () => {
  const { add, post, get, remove, listed, members, names } = await withGroup();
  await add('a', 'b');
  await expectRefused(add('a'), 400, 'memberAlreadyExists', 'is already a member of');
  await post(`${ZONE}/instanceGroups`, { name: 'h' });
  await post(`${ZONE}/instanceGroups/h/addInstances`, listed(['a']));
  await remove(`${ZONE}/instances/a`);
  expect([await members(), (await get(GROUP)).size, (await get(`${ZONE}/instanceGroups/h`)).size]).toEqual([
    ['b'],
    1,
    0,
  ]);

  await remove(GROUP);
  expect(await names(`${ZONE}/instances`)).toEqual(['b', 'c']);
  await post(`${ZONE}/instanceGroups`, { name: 'g' });
  expect(await members()).toEqual([]);
});

test('named ports are replaced whole, under an optional fingerprint that members do not change', async () => {
  const { post, get, add } = await withGroup();
  const set = (body: object) => post(`${GROUP}/setNamedPorts`, body);
  const { fingerprint } = await get(GROUP);
  await add('a');
  const namedPorts = [80, 8080].map((port) => ({ name: 'http', port }));
  await set({ namedPorts, fingerprint });
  expect((await get(GROUP)).namedPorts).toEqual(namedPorts);
  await expectRefused(set({ fingerprint }), 412, 'conditionNotMet');
  for (const port of [
    { name: 'HTTP', port: 1 },
    { name: 'a', port: 0 },
    { name: 'a', port: 65_536 },
  ])
    await expectInvalid(set({ namedPorts: [port] }), 'resource.namedPorts[0]');
  await set({});
  expect(await get(GROUP)).not.toHaveProperty('namedPorts');
});

test('a fingerprint may come back in the URL-safe alphabet of base64', async () => {
  const { post, get } = await withGroup();
  const sent: string[] = [];
  for (let port = 1; port <= 20; port++) {
    const fingerprint = Buffer.from((await get(GROUP)).fingerprint, 'base64').toString('base64url');
    await post(`${GROUP}/setNamedPorts`, { fingerprint, namedPorts: [{ name: 'http', port }] });
    sent.push(fingerprint);
  }
  expect(sent.join('')).toMatch(/[-_]/);
});

test('listInstances shows statuses and ports, and takes a state and patterns only', async () => {
  const { add, post, get, members } = await withGroup();
  await add('a', 'b');
  await post(`${ZONE}/instances/a/stop`);
  expect((await get(GROUP)).size).toBe(2);
  expect((await post(`${GROUP}/listInstances`, '""')).items[0]).toEqual({
    instance: `${ROOT}/${ZONE}/instances/a`,
    status: 'TERMINATED',
    namedPorts: [{ name: 'http', port: 80 }],
  });
  expect(await members('', { instanceState: 'RUNNING', zone: 'us-central1-a' })).toEqual(['b']);
  expect(await members('?filter=instance eq .*/a')).toEqual(['a']);
  await expectInvalid(members('?filter=status=RUNNING'), 'only eq and ne');
  await expectInvalid(members('?orderBy=name'), 'orderBy');
});

test('the caller has every permission that it tests', async () => {
  const { post } = await withGroup();
  const body = { permissions: ['compute.instanceGroups.get'] };
  expect(await post(`${GROUP}/testIamPermissions`, body)).toEqual(body);
});
