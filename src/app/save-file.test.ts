import { readFileSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { slipway } from '../../test/support/slipway-process.ts';
import { scratchFolder } from '../../test/support/test-cloud.ts';

const SITE = resolve('examples/edge-cluster');

test.each([
  ['snapshot', ['snapshot', 'save']],
  ['plan', ['plan', '-f', SITE, '--out']],
])('a %s replaces an earlier one or an empty file, and no other', async (noun, command) => {
  const cwd = scratchFolder();
  const save = (file) => slipway([...command, file], { cwd });
  await slipway(['apply', '-f', SITE], { cwd });
  writeFileSync(join(cwd, 'logs.gz'), gzipSync('logs'));
  for (const file of ['logs.gz', '.slipway/cloud.db']) {
    const start = () => readFileSync(join(cwd, file)).subarray(0, 16);
    const before = start();
    expect(await save(file)).toMatchObject({ code: 1, stderr: expect.stringContaining(`is not a ${noun}`) });
    expect(start()).toEqual(before);
  }
  writeFileSync(join(cwd, 'saved'), '');
  expect([(await save('saved')).code, (await save('saved')).code]).toEqual([0, 0]);
  expect((await save('missing/saved')).stderr).toContain("no such file or directory, open 'missing/saved'");
});
