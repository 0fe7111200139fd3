import { expect, test } from 'vitest';
import { edgeCloud, PARENT, weekly, ZONE } from '../../../../test/support/edge-fixtures.ts';
import { expectRefusal } from '../../../../test/support/test-cloud.ts';

const HOUR = 3600;
const DAY = 24 * HOUR;

async function runningCluster(settings = {}) {
  const edge = edgeCloud({ pace: 'manual' });
  await edge.create({
    releaseChannel: 'NONE',
    targetVersion: '1.11.0',
    controlPlane: { local: { nodeLocation: ZONE, nodeCount: 1 } },
    ...settings,
  });
  await edge.createPool({ nodeCount: 3 });
  const { time } = await edge.advance(2 * HOUR);
  const versions = async () =>
    (await edge.machines())
      .filter(({ hostedNode }) => hostedNode)
      .map(({ version }) => version.split('.')[1])
      .join(' ');
  return { ...edge, versions, now: Date.parse(time) };
}

test('the server offers versions, newest first, with a default that can be upgraded', async () => {
  const config = await edgeCloud().call('edgecontainer.v1/EdgeContainer.GetServerConfig', { name: PARENT });
  expect(config.versions.map(({ name }) => name)).toEqual(['1.13.0', '1.12.0', '1.11.0', '1.10.0', '1.7.1']);
  expect(config).toMatchObject({ defaultVersion: '1.12.0', channels: { REGULAR: { defaultVersion: '1.12.0' } } });
});

test('an upgrade rolls the control plane and then the workers, a node at a time, whatever the window', async () => {
  const edge = await runningCluster({ maintenancePolicy: { window: weekly() } });
  const operation = await edge.upgrade('1.12.0');
  const seen = [];
  for (let step = 0; step < 4; step++) {
    await edge.advance(2 * HOUR);
    const { status, controlPlaneVersion, nodeVersion, maintenanceEvents } = await edge.get();
    seen.push([await edge.versions(), status, controlPlaneVersion, nodeVersion, maintenanceEvents[0].state]);
  }
  expect(seen).toEqual([
    ['12 11 11 11', 'RECONCILING', '1.12.0', '1.11.0', 'RECONCILING'],
    ['12 12 11 11', 'RECONCILING', '1.12.0', '1.11.0', 'RECONCILING'],
    ['12 12 12 11', 'RECONCILING', '1.12.0', '1.11.0', 'RECONCILING'],
    ['12 12 12 12', 'RUNNING', '1.12.0', '1.12.0', 'SUCCEEDED'],
  ]);
  expect((await edge.get()).maintenanceEvents).toMatchObject([
    { type: 'USER_INITIATED_UPGRADE', operation: operation.name, targetVersion: '1.12.0' },
  ]);
  await edge.advance(90 * DAY);
  expect((await edge.get()).maintenanceEvents).toBeUndefined();
});

test('an upgrade needs a listed version that is not older, and a cluster off the channel', async () => {
  const edge = await runningCluster();
  await expectRefusal(edge.upgrade('1.14.0'), 'INVALID_ARGUMENT', 'not on offer');
  await expectRefusal(edge.upgrade('1.10.0'), 'INVALID_ARGUMENT', 'older');
  expect((await edge.upgrade('1.13.0')).metadata.warnings).toEqual([expect.stringContaining('skips a minor')]);
  await edge.advance(DAY);
  await edge.update({ releaseChannel: 'REGULAR' });
  await expectRefusal(edge.upgrade('1.13.0'), 'FAILED_PRECONDITION', 'REGULAR');
});

test('an upgrade that was stopped leaves a failed event, and the same version finishes it', async () => {
  const edge = await runningCluster();
  const operation = await edge.upgrade('1.12.0');
  await edge.advance(5 * HOUR);
  await edge.cancel(operation);
  await edge.advance(DAY);
  expect(await edge.versions()).toBe('12 12 11 11');
  await edge.upgrade('1.12.0');
  await edge.advance(4 * HOUR);
  expect(await edge.versions()).toBe('12 12 12 12');
  expect((await edge.get()).maintenanceEvents.map(({ state }) => state)).toEqual(['FAILED', 'SUCCEEDED']);
});

test('an automatic upgrade keeps to the window and the exclusions, and pauses between windows', async () => {
  const edge = await runningCluster();
  const at = (hours) => new Date(Math.floor(edge.now / 1000 + hours * HOUR) * 1000).toISOString();
  const window = { recurringWindow: { window: { startTime: at(48), endTime: at(53) }, recurrence: 'FREQ=DAILY' } };
  const maintenanceExclusions = [{ id: 'freeze', window: { startTime: at(0), endTime: at(60) } }];
  await edge.update({ releaseChannel: 'REGULAR', maintenancePolicy: { window, maintenanceExclusions } });
  await edge.advance(71 * HOUR);
  expect((await edge.get()).maintenanceEvents).toBeUndefined();

  await edge.advance(12 * HOUR);
  const [event] = (await edge.get()).maintenanceEvents;
  expect([event.type, Date.parse(event.startTime)]).toEqual(['GOOGLE_DRIVEN_UPGRADE', Date.parse(at(72))]);
  expect(await edge.versions()).toBe('12 12 12 11');
  expect((await edge.operation({ name: event.operation })).metadata.statusReason).toBe('UPGRADE_PAUSED');

  await edge.advance(16 * HOUR);
  expect(await edge.versions()).toBe('12 12 12 12');
  expect((await edge.get()).status).toBe('RUNNING');
});
