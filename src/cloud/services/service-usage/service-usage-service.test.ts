import { expect, test } from 'vitest';
import { expectRefusal, testCloud } from '../../../../test/support/test-cloud.ts';

const USAGE = 'serviceusage.v1/ServiceUsage';
const parent = 'projects/demo-project';
const service = (label: string) => ({ name: `${parent}/services/${label}.googleapis.com` });

test('served APIs start enabled, and any other is enabled when its operation ends', async () => {
  const cloud = testCloud({ pace: 'manual' });
  const enabled = async () =>
    (await cloud.call(`${USAGE}.ListServices`, { parent, filter: 'state:ENABLED' })).services?.map(
      ({ config }) => config?.name,
    );
  const { name } = await cloud.call(`${USAGE}.EnableService`, service('pubsub'));
  expect(await enabled()).toContain('cloudkms.googleapis.com');
  expect(await enabled()).not.toContain('pubsub.googleapis.com');
  await cloud.advance(60);
  expect(await enabled()).toContain('pubsub.googleapis.com');
  expect(await cloud.call('serviceusage.v1/Operations.GetOperation', { name })).toMatchObject({
    response: { service: { name: 'projects/123456789012/services/pubsub.googleapis.com', state: 'ENABLED' } },
  });
});

test('only an enabled service can be disabled', async () => {
  const cloud = testCloud();
  await cloud.call(`${USAGE}.DisableService`, service('cloudkms'));
  expect(await cloud.call(`${USAGE}.GetService`, service('cloudkms'))).toMatchObject({ state: 'DISABLED' });
  await expectRefusal(cloud.call(`${USAGE}.DisableService`, service('cloudkms')), 'FAILED_PRECONDITION');
});

test('a batch is all or nothing, and has at most 20 services', async () => {
  const cloud = testCloud();
  const enable = (...serviceIds: string[]) => cloud.call(`${USAGE}.BatchEnableServices`, { parent, serviceIds });
  const read = () =>
    cloud.call(`${USAGE}.BatchGetServices`, { parent, names: [service('dns').name, service('run').name] });
  await expectRefusal(enable('dns.googleapis.com', 'run'), 'PERMISSION_DENIED', 'run');
  await expectRefusal(enable(...Array.from({ length: 21 }, () => 'dns.googleapis.com')), 'INVALID_ARGUMENT', '20');
  await enable('run.googleapis.com');
  expect(await read()).toMatchObject({ services: [{ state: 'DISABLED' }, { state: 'ENABLED' }] });
});
