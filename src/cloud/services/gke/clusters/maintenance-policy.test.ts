import { expect, test } from 'vitest';
import { gkeCluster } from '../../../../../test/support/gke-fixtures.ts';
import { expectRefusal } from '../../../../../test/support/test-cloud.ts';

const DAY_MS = 86_400_000;
const day = (offset) => new Date((Math.floor(Date.now() / DAY_MS) + offset) * DAY_MS).toISOString();

const recurring = (recurrence, hours = 4) => ({
  recurringWindow: {
    recurrence,
    window: { startTime: '2024-01-06T00:00:00Z', endTime: new Date(Date.UTC(2024, 0, 6, hours)).toISOString() },
  },
});
const WEEKENDS = recurring('FREQ=WEEKLY;BYDAY=SA,SU');
const DAILY = { dailyMaintenanceWindow: { startTime: '03:00' } };

const exclusion = (from, to, scope?) => ({
  startTime: day(from),
  endTime: day(to),
  maintenanceExclusionOptions: { scope },
});
const excluding = (...exclusions) => ({ maintenanceExclusions: Object.fromEntries(exclusions.entries()) });
const setWindow = (gke, window, more = {}) =>
  gke.onCluster('SetMaintenancePolicy', { maintenancePolicy: { window, ...more } });

test.each([
  ['any time', {}],
  ['a daily window', DAILY],
  ['a freeze centuries away', { ...DAILY, ...excluding(exclusion(200_000, 200_010)) }],
  ['one window a year long', recurring('FREQ=YEARLY', 366 * 24)],
  ['four hours on Saturday and Sunday', WEEKENDS],
  [
    'a window given by its length',
    {
      recurringMaintenanceWindow: { windowStartTime: { hours: 2 }, windowDuration: '14400s', recurrence: 'FREQ=DAILY' },
    },
  ],
  ['a month-long freeze', { ...DAILY, ...excluding(exclusion(10, 40)) }],
  ['a freeze of 90 days with no window', excluding(exclusion(10, 100))],
  ['a long exclusion of minor upgrades', { ...WEEKENDS, ...excluding(exclusion(0, 170, 'NO_MINOR_UPGRADES')) }],
  ['a freeze that has passed', { ...DAILY, ...excluding(exclusion(-100, -11)) }],
])('a policy may have %s', async (_what, window) => {
  expect(await setWindow(await gkeCluster(), window)).toMatchObject({
    status: 'DONE',
    operationType: 'UPDATE_CLUSTER',
  });
});

test.each([
  ['a malformed time', { dailyMaintenanceWindow: { startTime: '25:00' } }, 'HH:MM'],
  ['a window that ends as it starts', recurring('FREQ=DAILY', 0), 'must end after it starts'],
  ['windows that have run out', recurring('FREQ=DAILY;COUNT=3'), 'longer than 92d'],
  ['an hourly window', recurring('FREQ=HOURLY'), 'FREQ=HOURLY'],
  ['windows under four hours', recurring('FREQ=DAILY', 3), 'longer than 92d without 48h'],
  ['one window a month', recurring('FREQ=MONTHLY', 8), 'longer than 92d without 48h'],
  ['a freeze that leaves too few windows', { ...WEEKENDS, ...excluding(exclusion(200, 270)) }, 'longer than 92d'],
  ['freezes that follow each other', excluding(exclusion(10, 60), exclusion(60, 110)), 'longer than 92d'],
  ['a freeze over 90 days', excluding(exclusion(10, 101)), 'longer than 90 days'],
  ['four freezes', excluding(...[1, 3, 5, 7].map((from) => exclusion(from, from + 1))), 'at most 3'],
  ['21 exclusions', excluding(...Array.from({ length: 21 }, () => exclusion(1, 2, 'NO_MINOR_UPGRADES'))), 'at most 20'],
])('a policy may not have %s', async (_what, window, message) => {
  await expectRefusal(setWindow(await gkeCluster(), window), 'INVALID_ARGUMENT', message);
});

test('the period of the availability rule is a setting', async () => {
  const gke = await gkeCluster({}, { config: { gke: { maintenancePeriodDays: 32 } } });
  await expectRefusal(setWindow(gke, WEEKENDS), 'INVALID_ARGUMENT', 'longer than 32d without 48h');
});

test('a narrower scope needs a release channel', async () => {
  const gke = await gkeCluster({ releaseChannel: {} });
  await expectRefusal(
    setWindow(gke, excluding(exclusion(1, 2, 'NO_MINOR_UPGRADES'))),
    'INVALID_ARGUMENT',
    'release channel',
  );
});

test('a stale resource version is refused', async () => {
  const gke = await gkeCluster();
  const { resourceVersion } = (await gke.get()).maintenancePolicy;
  await setWindow(gke, DAILY, { resourceVersion });
  expect((await gke.get()).maintenancePolicy.window.dailyMaintenanceWindow.duration).toBe('PT4H0M0S');
  await expectRefusal(setWindow(gke, {}, { resourceVersion }), 'FAILED_PRECONDITION', 'resource_version');
});

test('upgrade info says which exclusion pauses what', async () => {
  const gke = await gkeCluster();
  expect((await gke.onCluster('FetchClusterUpgradeInfo')).autoUpgradeStatus).toEqual(['ACTIVE']);
  await setWindow(gke, excluding(exclusion(-1, 5, 'NO_MINOR_OR_NODE_UPGRADES')));
  expect(await gke.onCluster('FetchClusterUpgradeInfo')).toMatchObject({
    autoUpgradeStatus: ['MINOR_UPGRADE_PAUSED'],
    pausedReason: ['MAINTENANCE_EXCLUSION_NO_MINOR_UPGRADES'],
  });
  expect((await gke.onPool('FetchNodePoolUpgradeInfo', {}, 'default-pool')).autoUpgradeStatus).toEqual([
    'UPGRADE_PAUSED',
  ]);
});
