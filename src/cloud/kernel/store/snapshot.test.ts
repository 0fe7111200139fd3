import { readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync, gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { edgeCloud, ZONE } from '../../../../test/support/edge-fixtures.ts';
import { expectRefusal, scratchFolder } from '../../../../test/support/test-cloud.ts';
import { controlsOf } from '../../../app/controls.ts';

const config = { edge: { zones: [{ name: ZONE, machines: [{ name: 'a' }, { name: 'b' }] }] } };

function cloud(options = {}) {
  const edge = edgeCloud({ pace: 'manual', ...options });
  return { ...edge, ...controlsOf(edge) };
}

async function savedMidway(options = {}) {
  const [edge, file] = [cloud({ config, ...options }), join(scratchFolder(), 'cloud.snapshot')];
  await edge.create();
  const operation = await edge.createPool({ nodeCount: 2 });
  const { time } = await edge.advanceClock('1m');
  await edge.saveSnapshot(file);
  return { edge, file, operation, time };
}

test('another cloud takes on the resources, world and clock of a snapshot, and finishes its operations', async () => {
  const { file, operation, time } = await savedMidway({ data: scratchFolder() });
  expect(statSync(file).mode & 0o777).toBe(0o600);
  const data = scratchFolder();
  const other = cloud({ data });
  await other.create({}, 'older');
  await other.advanceClock('100d');
  expect(await other.loadSnapshot(file)).toEqual({ time, pace: 'manual', unfinishedOperations: 2 });
  await other.close();

  const reopened = cloud({ data });
  await expectRefusal(reopened.get('older'), 'NOT_FOUND');
  await expectRefusal(reopened.createPool({}, 'more'), 'FAILED_PRECONDITION', '0 of the 2');
  await reopened.advanceClock('1h');
  expect(await reopened.operation(operation)).toMatchObject({ done: true, response: { nodeCount: 2 } });
});

const edit = (change) => (bytes) => {
  const database = gunzipSync(bytes);
  change(database);
  return gzipSync(database);
};

test.each([
  ['cut short', (bytes) => bytes.subarray(0, -20), 'unexpected end'],
  ['with a changed byte', (bytes) => Buffer.from(bytes).fill(bytes[500] ^ 1, 500, 501), 'cannot be read'],
  ['that is empty', () => gzipSync(''), 'holds nothing'],
  ['that is some other file', () => Buffer.from('kind: Cluster'), 'cannot be read'],
  ['with a broken page', edit((database) => database.fill(0xff, 4096, 8192)), 'cannot be read'],
  ['of a newer format', edit((database) => database.writeUInt32BE(99, 60)), 'has format 99'],
])('a snapshot %s is refused, and the cloud is untouched', async (_, damage, message) => {
  const { edge, file } = await savedMidway();
  writeFileSync(file, damage(readFileSync(file)));
  await edge.advanceClock('1d');
  const state = async () => [await edge.get(), await edge.machines(), await edge.readClock()];
  const before = await state();
  await expectRefusal(edge.loadSnapshot(file), 'INVALID_ARGUMENT', message);
  expect(await state()).toEqual(before);
});

test('reset leaves the configuration and nothing else', async () => {
  const { edge } = await savedMidway();
  await edge.addFault({ kind: 'error', target: 'GetCluster' });
  expect((await edge.reset()).unfinishedOperations).toBe(0);
  await expectRefusal(edge.get(), 'NOT_FOUND');
  expect((await edge.machines()).map(({ hostedNode }) => hostedNode)).toEqual([undefined, undefined]);
  expect((await edge.create()).name).toContain('operations/');
});

test('work begun at a slower pace ends at once at the instant pace, unless the cloud is only looked at', async () => {
  const data = scratchFolder();
  const { edge, file, operation } = await savedMidway({ data });
  await edge.close();
  const onlooker = cloud({ data, pace: 'instant', readOnly: true });
  expect((await onlooker.readClock()).unfinishedOperations).toBe(2);
  await onlooker.close();

  const [reopened, loaded] = [cloud({ data, pace: 'instant' }), cloud({ pace: 'instant' })];
  await loaded.loadSnapshot(file);
  for (const other of [reopened, loaded])
    expect(await other.operation(operation)).toMatchObject({ done: true, response: { nodeCount: 2 } });
});
