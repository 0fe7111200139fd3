import { expect, test } from 'vitest';
import {
  expectInUse,
  expectInvalid,
  inSubnet,
  REGION,
  ROOT,
  template,
  testCompute,
  ZONE,
} from '../../../../../test/support/compute-fixtures.ts';

const MANAGER = `${ZONE}/instanceGroupManagers/m`;
const [OLD, NEW] = ['old', 'new'].map((name) => `${ROOT}/global/instanceTemplates/${name}`);

async function withManager(fields: object = {}, scope = ZONE) {
  const compute = await testCompute();
  for (const name of ['old', 'new']) await compute.post('global/instanceTemplates', template(name));
  await compute.post(`${scope}/instanceGroupManagers`, {
    name: 'm',
    baseInstanceName: 'web',
    instanceTemplate: OLD,
    targetSize: 2,
    ...fields,
  });
  async function managed(): Promise<{ instance: string; id: string; version: { instanceTemplate: string } }[]> {
    return (await compute.post(`${scope}/instanceGroupManagers/m/listManagedInstances`)).managedInstances ?? [];
  }
  const made = async () => (await managed()).map(({ version }) => version.instanceTemplate).sort();
  return { ...compute, managed, made };
}

test('a manager keeps its target size of real instances, and takes them with it', async () => {
  const { get, post, names, remove } = await withManager();
  expect(await get(MANAGER)).toMatchObject({ status: { isStable: true }, currentActions: { none: 2 } });
  expect(await get(MANAGER)).toMatchObject({ serviceAccount: '123456789012@cloudservices.gserviceaccount.com' });
  expect(await names(`${ZONE}/instances`)).toEqual(Array(2).fill(expect.stringMatching(/^web-\w{4}$/)));
  for (const size of [5, 1]) {
    await post(`${MANAGER}/resize?size=${size}`);
    expect(await names(`${ZONE}/instances`)).toHaveLength(size);
  }
  await expectInvalid(post(`${MANAGER}/resize?size=1000000`), 'less than or equal to');
  await expectInUse(remove('global/instanceTemplates/old'), MANAGER);
  await remove(MANAGER);
  for (const list of ['instances', 'disks', 'instanceGroups']) expect(await names(`${ZONE}/${list}`)).toEqual([]);
});

test('a managed group shows among the groups, where only its named ports can change', async () => {
  const { get, post, remove, managed } = await withManager();
  const group = `${ZONE}/instanceGroups/m`;
  expect((await get(group)).size).toBe(2);
  const instances = [{ instance: (await managed())[0]!.instance }];
  await expectInvalid(post(`${group}/removeInstances`, { instances }), 'through its manager');
  await expectInUse(remove(group), MANAGER);
  const namedPorts = [{ name: 'http', port: 80 }];
  await post(`${group}/setNamedPorts`, { namedPorts });
  expect((await get(MANAGER)).namedPorts).toEqual(namedPorts);
});

test('a regional manager spreads its instances evenly over its zones', async () => {
  const { get, patch, managed } = await withManager({ targetSize: 7 }, REGION);
  const spread = async () =>
    (await managed())
      .map(({ instance }) => instance.split('/').at(-3)!.slice(-1))
      .sort()
      .join('');
  expect(await spread()).toBe('aaabbcc');
  await patch(`${REGION}/instanceGroupManagers/m`, { targetSize: 3 });
  expect(await spread()).toBe('abc');
  expect((await get(`${REGION}/instanceGroups/m`)).size).toBe(3);
});

test('a new template reaches existing instances only when asked to, or under a proactive policy', async () => {
  const { get, post, patch, made, managed } = await withManager();
  await patch(MANAGER, { instanceTemplate: NEW });
  expect([await made(), (await get(MANAGER)).status.versionTarget.isReached]).toEqual([[OLD, OLD], false]);
  await post(`${MANAGER}/applyUpdatesToInstances`, { instances: [(await managed())[0]!.instance] });
  expect(await made()).toEqual([NEW, OLD]);
  await patch(MANAGER, { updatePolicy: { type: 'PROACTIVE' } });
  expect([await made(), (await get(MANAGER)).status.versionTarget.isReached]).toEqual([[NEW, NEW], true]);
});

test('a manager does not give back settings that were sent empty', async () => {
  const { get } = await withManager({
    resourcePolicies: { workloadPolicy: '' },
    statefulPolicy: { preservedState: {} },
  });
  const manager = await get(MANAGER);
  expect([manager.resourcePolicies, manager.status.stateful.hasStatefulConfig]).toEqual([undefined, false]);
});

test('a canary version gets its share', async () => {
  const versions = [{ instanceTemplate: OLD }, { instanceTemplate: NEW, targetSize: { percent: 25 } }];
  const { made } = await withManager({ versions, targetSize: 4 });
  expect(await made()).toEqual([NEW, OLD, OLD, OLD]);
});

test('an instance deleted directly comes back; one deleted or abandoned through the manager does not', async () => {
  const { get, post, remove, managed, names } = await withManager();
  const [first, second] = await managed();
  await remove(first!.instance.slice(ROOT.length + 1));
  expect((await managed())[0]).toMatchObject({ instance: first!.instance, id: expect.not.stringMatching(first!.id) });
  await post(`${MANAGER}/deleteInstances`, { instances: [first!.instance] });
  await post(`${MANAGER}/abandonInstances`, { instances: [second!.instance] });
  expect([(await get(MANAGER)).targetSize, await managed()]).toEqual([0, []]);
  expect(await names(`${ZONE}/instances`)).toHaveLength(1);
});

test('a manager that runs out of addresses is unstable, and says why', async () => {
  const { subnet, post, get } = await withManager({ targetSize: 0 });
  await subnet('tiny', 'default', '10.0.0.0/29');
  await post('global/instanceTemplates', template('tight', inSubnet('tiny')));
  await post(`${MANAGER}/setInstanceTemplate`, { instanceTemplate: 'global/instanceTemplates/tight' });
  await post(`${MANAGER}/resize?size=6`);
  expect(await get(MANAGER)).toMatchObject({ status: { isStable: false }, currentActions: { none: 4, creating: 2 } });
  expect((await get(`${MANAGER}/listErrors`)).items[0].error.code).toBe('IP_SPACE_EXHAUSTED');
});
