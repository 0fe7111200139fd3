import { expect, test } from 'vitest';
import {
  expectInUse,
  expectInvalid,
  expectRefused,
  inSubnet,
  REGION,
  ROOT,
  template,
  testCompute,
  ZONE,
} from '../../../../../test/support/compute-fixtures.ts';

test('every project starts with a default network, and reading it stores nothing', async () => {
  const { get, names, network, cloud } = await testCompute();
  const changes: unknown[] = [];
  cloud.onChange((changed) => changes.push(...changed));
  const read = () => Promise.all(['global/networks/default', `${REGION}/subnetworks/default`].map((path) => get(path)));
  const before = await read();
  expect(before).toMatchObject([{ autoCreateSubnetworks: true }, { ipCidrRange: '10.128.0.0/20' }]);
  expect(await names('global/firewalls')).toContain('default-allow-ssh');
  expect(await names('/compute/v1/projects/another/global/networks')).toEqual(['default']);
  expect(changes).toEqual([]);

  await network('mine');
  expect(await read()).toEqual(before);
});

test('the default network can be deleted after its firewalls, and stays gone', async () => {
  const { names, remove, instance } = await testCompute();
  await expectInUse(remove('global/networks/default'), 'global/firewalls/');
  for (const name of await names('global/firewalls')) await remove(`global/firewalls/${name}`);
  await remove('global/networks/default');
  for (const list of ['global/networks', `${REGION}/subnetworks`, 'global/routes'])
    expect(await names(list)).toEqual([]);
  await expectInvalid(instance('a'), 'The referenced network resource cannot be found');
});

test('an auto-mode network keeps its own subnets and their range', async () => {
  const { post, get, remove, subnet } = await testCompute();
  await post('global/networks', { name: 'auto', autoCreateSubnetworks: true });
  expect((await get('global/networks/auto')).subnetworks).toHaveLength((await get('regions')).items.length);
  await expectInvalid(subnet('s', 'auto', '10.250.0.0/24'), 'cannot overlap with 10.128.0.0/9');
  await expectInvalid(remove(`${REGION}/subnetworks/auto`), 'Cannot delete auto subnetwork');
  await subnet('s', 'auto', '10.0.0.0/24');
  await post('global/networks/auto/switchToCustomMode');
  expect((await remove(`${REGION}/subnetworks/auto`)).status).toBe('DONE');
});

test('ranges never overlap within a network, in any region, and other networks may reuse them', async () => {
  const { network, subnet } = await testCompute();
  await Promise.all([network('a'), network('b')]);
  const pods = (ipCidrRange: string) => ({ secondaryIpRanges: [{ rangeName: 'pods', ipCidrRange }] });
  await subnet('one', 'a', '10.0.0.0/24', pods('10.4.0.0/14'));
  const conflict = "conflicts with existing subnetwork 'one'";
  for (const range of ['10.0.0.128/25', '10.0.0.0/16', '10.5.0.0/24'])
    await expectInvalid(subnet('two', 'a', range, {}, 'regions/us-east1'), conflict);
  await expectInvalid(subnet('two', 'a', '10.1.0.0/24', pods('10.0.0.0/28')), conflict);
  await expectInvalid(subnet('two', 'a', '10.1.0.0/24', pods('10.1.0.0/16')), 'conflicts with existing subnetwork');
  await subnet('two', 'b', '10.0.0.0/24');
  await subnet('public', 'a', '100.64.0.0/29');
});

test('a range is a CIDR of /29 or larger, and secondary names are unique', async () => {
  const { subnet } = await testCompute();
  for (const range of ['10.0.0.0/30', '10.0.0.1/24', '10.0/16', 'x'])
    await expectInvalid(subnet('s', 'default', range), 'resource.ipCidrRange');
  const secondaryIpRanges = ['10.1.0.0/24', '10.2.0.0/24'].map((ipCidrRange) => ({ rangeName: 'r', ipCidrRange }));
  await expectInvalid(subnet('s', 'default', '10.0.0.0/24', { secondaryIpRanges }), 'more than once');
  await expectRefused(subnet('s', 'nope', '10.0.0.0/24'), 404, 'notFound');
});

test('a primary range can only grow', async () => {
  const { subnet, post, patch, get } = await testCompute();
  await subnet('s', 'default', '10.0.1.0/24');
  await subnet('next', 'default', '10.0.2.0/24');
  const expand = (ipCidrRange: string) => post(`${REGION}/subnetworks/s/expandIpCidrRange`, { ipCidrRange });
  await expectInvalid(expand('10.0.1.0/25'), 'superset');
  await expectInvalid(expand('10.0.0.0/22'), "conflicts with existing subnetwork 'next'");
  await expectInvalid(patch(`${REGION}/subnetworks/s`, { ipCidrRange: '10.9.0.0/24' }), 'cannot be changed');
  await expand('10.0.0.0/23');
  expect((await get(`${REGION}/subnetworks/s`)).ipCidrRange).toBe('10.0.0.0/23');
});

test('a patch keeps what it leaves out, and clears with an empty list, unless the range is in use', async () => {
  const { subnet, patch, get, instance, remove } = await testCompute();
  const path = `${REGION}/subnetworks/s`;
  await subnet('s', 'default', '10.0.0.0/24', {
    secondaryIpRanges: [{ rangeName: 'pods', ipCidrRange: '10.4.0.0/16' }],
  });
  const { fingerprint } = await get(path);
  await patch(path, { fingerprint, logConfig: { enable: true } });
  expect(await get(path)).toMatchObject({ enableFlowLogs: true, secondaryIpRanges: [{ rangeName: 'pods' }] });
  await expectRefused(patch(path, { fingerprint }), 412, 'conditionNotMet');

  await instance('a', inSubnet('s', { aliasIpRanges: [{ subnetworkRangeName: 'pods', ipCidrRange: '/24' }] }));
  await expectInUse(patch(path, { secondaryIpRanges: [] }), `${ZONE}/instances/a`);
  await remove(`${ZONE}/instances/a`);
  await patch(path, { secondaryIpRanges: [] });
  expect(await get(path)).not.toHaveProperty('secondaryIpRanges');
});

test('subnets and instances hold what they stand on, and a template does not', async () => {
  const { network, subnet, instance, remove, post, get } = await testCompute();
  await network('n');
  await subnet('s', 'n', '10.0.0.0/24');
  expect((await get('global/networks/n')).subnetworks).toEqual([`${ROOT}/${REGION}/subnetworks/s`]);
  await post('global/instanceTemplates', template('t', inSubnet('s', { network: 'global/networks/n' })));
  await instance('a', inSubnet('s'));
  await expectInUse(remove(`${REGION}/subnetworks/s`), `${ZONE}/instances/a`);
  await remove(`${ZONE}/instances/a`);
  await expectInUse(remove('global/networks/n'), `${REGION}/subnetworks/s`);
  await remove(`${REGION}/subnetworks/s`);
  await remove('global/networks/n');
  await expectRefused(get('global/networks/n'), 404, 'notFound');
});
