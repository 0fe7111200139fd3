import { expect, test } from 'vitest';
import {
  expectInvalid,
  expectRefused,
  inSubnet,
  REGION,
  ROOT,
  testCompute,
  ZONE,
} from '../../../../../test/support/compute-fixtures.ts';

test('an interface defaults to the default network, and a subnet implies its network', async () => {
  const { network, subnet, instance, nic } = await testCompute();
  await network('n');
  await subnet('s', 'n', '10.0.0.0/24');
  await subnet('far', 'n', '10.1.0.0/24', {}, 'regions/us-east1');
  await instance('a');
  await instance('b', inSubnet('s'));
  expect(await nic('a')).toMatchObject({
    subnetwork: `${ROOT}/${REGION}/subnetworks/default`,
    networkIP: '10.128.0.2',
  });
  expect((await nic('b')).network).toBe(`${ROOT}/global/networks/n`);

  const connect = (one: object) => instance('c', { networkInterfaces: [one] });
  await expectInvalid(
    connect({ network: 'global/networks/n' }),
    'Subnetwork should be specified for custom subnetmode network',
  );
  await expectInvalid(connect({ subnetwork: 'regions/us-east1/subnetworks/far' }), 'must be in the region us-central1');
  await expectInvalid(instance('c', inSubnet('s', { network: 'global/networks/default' })), 'does not belong');
});

test('an instance gets the lowest free address, and running out fails its operation', async () => {
  const { subnet, instance, nic, get, remove, names } = await testCompute();
  await subnet('s', 'default', '10.0.0.0/29');
  expect((await get(`${REGION}/subnetworks/s`)).gatewayAddress).toBe('10.0.0.1');
  await instance('fixed', inSubnet('s', { networkIP: '10.0.0.3' }));
  for (const networkIP of ['10.0.0.1', '10.0.0.6', '10.9.0.2'])
    await expectInvalid(instance('x', inSubnet('s', { networkIP })), 'outside');
  await expectInvalid(instance('x', inSubnet('s', { networkIP: '10.0.0.3' })), 'already being used');

  for (const [name, last] of Object.entries({ a: 2, b: 4, c: 5 })) {
    await instance(name, inSubnet('s'));
    expect((await nic(name)).networkIP).toBe(`10.0.0.${last}`);
  }
  expect((await instance('d', inSubnet('s'))).error.errors).toEqual([
    {
      code: 'IP_SPACE_EXHAUSTED',
      message: `IP space of 'projects/demo-project/${REGION}/subnetworks/s' is exhausted.`,
    },
  ]);
  await expectRefused(get(`${ZONE}/instances/d`), 404, 'notFound');
  expect(await names(`${ZONE}/disks`)).not.toContain('d');

  await remove(`${ZONE}/instances/b`);
  await instance('d', inSubnet('s'));
  expect((await nic('d')).networkIP).toBe('10.0.0.4');
});

test('an alias range in the primary range avoids the address of its own instance', async () => {
  const { subnet, instance, nic } = await testCompute();
  await subnet('s', 'default', '10.0.0.0/24');
  await instance('a', inSubnet('s', { aliasIpRanges: [{ ipCidrRange: '/32' }, { ipCidrRange: '/28' }] }));
  expect(await nic('a')).toMatchObject({
    networkIP: '10.0.0.2',
    aliasIpRanges: [{ ipCidrRange: '10.0.0.3/32' }, { ipCidrRange: '10.0.0.16/28' }],
  });
  await expectInvalid(instance('b', inSubnet('s', { networkIP: '10.0.0.20' })), 'already being used');
});

test('an access config comes and goes, and the internal address stays', async () => {
  const { instance, post, nic } = await testCompute();
  await instance('a');
  await post(`${ZONE}/instances/a/addAccessConfig?networkInterface=nic0`, {});
  expect(await nic('a')).toMatchObject({
    networkIP: '10.128.0.2',
    accessConfigs: [{ name: 'external-nat', natIP: '198.18.0.1' }],
  });
  await post(`${ZONE}/instances/a/deleteAccessConfig?networkInterface=nic0&accessConfig=external-nat`);
  expect(await nic('a')).not.toHaveProperty('accessConfigs');
});

test('a stopped instance can move to another subnet', async () => {
  const { subnet, instance, post, patch, nic } = await testCompute();
  await subnet('s', 'default', '10.0.0.0/24');
  await instance('a');
  const move = () =>
    patch(`${ZONE}/instances/a/updateNetworkInterface?networkInterface=nic0`, {
      subnetwork: `${REGION}/subnetworks/s`,
    });
  await expectRefused(move(), 400, 'resourceNotReady');
  await post(`${ZONE}/instances/a/stop`);
  await move();
  await instance('b');
  expect([(await nic('a')).networkIP, (await nic('b')).networkIP]).toEqual(['10.0.0.2', '10.128.0.2']);
});
