import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { edgeCloud } from '../../../test/support/edge-fixtures.ts';
import { expectRefusal, scratchFolder, testCloud } from '../../../test/support/test-cloud.ts';
import { parsePace } from './clock.ts';

const HOUR = 3_600_000;
const START = Date.parse('2030-01-01T00:00:00Z');

beforeEach(() => void vi.useFakeTimers({ now: START, toFake: ['Date', 'setTimeout', 'clearTimeout'] }));
afterEach(() => void vi.useRealTimers());

const hoursOn = async (cloud: ReturnType<typeof testCloud>) =>
  (Date.parse((await cloud.call('slipway.v1/Admin.ReadClock', {})).time!) - START) / HOUR;

/** How long a cluster takes to create, on the cloud's clock. */
async function creationTime() {
  const cloud = edgeCloud({ pace: 'manual' });
  const started = await cloud.create();
  await cloud.advance(86_400);
  return Date.parse((await cloud.operation(started)).metadata!.endTime as string) - START;
}

test('at the instant pace an operation has ended by the reply', async () => {
  expect(await edgeCloud().create()).toMatchObject({ done: true });
});

test('at the manual pace only advancing the clock moves an operation', async () => {
  const [time, cloud] = [await creationTime(), edgeCloud({ pace: 'manual' })];
  await cloud.create();
  vi.advanceTimersByTime(2 * time);
  await cloud.advance(time / 1000 - 1);
  expect((await cloud.get()).status).toBe('PROVISIONING');
  await cloud.advance(1);
  expect((await cloud.get()).status).toBe('RUNNING');
});

test.each([
  ['real', 1],
  [600, 600],
] as const)('at the pace %s an operation ends on time, with nobody asking', async (pace, speed) => {
  const [time, cloud] = [(await creationTime()) / speed, edgeCloud({ pace })];
  await cloud.create();
  const changed = vi.fn();
  cloud.onChange(changed);
  await vi.advanceTimersByTimeAsync(time - 2);
  expect((await cloud.get()).status).toBe('PROVISIONING');
  expect(changed).not.toHaveBeenCalled();
  await vi.advanceTimersByTimeAsync(4);
  await new Promise(setImmediate);
  expect(changed).toHaveBeenCalled();
  expect((await cloud.get()).status).toBe('RUNNING');
});

test.each([
  ['manual', 'manual', 1, 24],
  ['manual', 'real', 1, 24],
  ['real', 'real', 1, 26],
  [10, 'instant', 1, 35],
  [10, 10, -100, 34],
] as const)(
  'a clock run at %s, and restarted at %s after %i hours, shows hour %i',
  async (first, second, stopped, hour) => {
    const data = scratchFolder();
    const before = testCloud({ data, pace: first });
    await before.advance(86_400);
    vi.advanceTimersByTime(HOUR);
    await before.close();
    vi.setSystemTime(Date.now() + stopped * HOUR);
    expect(await hoursOn(testCloud({ data, pace: second }))).toBe(hour);
  },
);

test("the clock does not follow the machine's backwards", async () => {
  const cloud = testCloud({ pace: 'real' });
  vi.advanceTimersByTime(HOUR);
  await hoursOn(cloud);
  vi.setSystemTime(START - HOUR);
  expect(await hoursOn(cloud)).toBe(1);
});

test.each([0, -1, 1e10])('it cannot be advanced by %i seconds', (seconds) =>
  expectRefusal(testCloud().advance(seconds), 'INVALID_ARGUMENT', 'only forward'),
);

test.each(['fast', '', '0', '-1', 'Infinity'])('"%s" is no pace', (text) =>
  expect(() => parsePace(text)).toThrow('A pace is'),
);
