import { cpSync, existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { runProgram } from '../support/slipway-process.ts';

const ROOT = fileURLToPath(new URL('../..', import.meta.url));
const outside = mkdtempSync(join(tmpdir(), 'slipway-packed-'));
afterAll(() => rmSync(outside, { recursive: true, force: true }));

async function run(cwd: string, program: string, ...args: string[]) {
  const env = { NO_GCE_CHECK: 'true', METADATA_SERVER_DETECTION: 'none', NO_COLOR: '1' };
  const { code, stdout, stderr } = await runProgram(program, args, { cwd, env });
  expect(code, stdout + stderr).toBe(0);
  return stdout.trim();
}

let tarball: string;
beforeAll(async () => {
  // A copy without `prepare`, which npm would run, rebuilding dist under the other tests.
  const copy = join(outside, 'package');
  const manifest = JSON.parse(readFileSync(join(ROOT, 'package.json'), 'utf8'));
  for (const path of manifest.files) cpSync(join(ROOT, path), join(copy, path), { recursive: true });
  writeFileSync(join(copy, 'package.json'), JSON.stringify({ ...manifest, scripts: {} }));
  tarball = join(copy, await run(copy, 'npm', 'pack', '--silent'));
});

/** A copy of an example, outside the checkout, with the packed package in the place of the link. */
async function install(example: string) {
  const cwd = join(outside, example);
  const filter = (path: string) => !['node_modules', 'package-lock.json'].includes(basename(path));
  cpSync(join(ROOT, 'examples', example), cwd, { recursive: true, filter });
  await run(cwd, 'npm', 'pkg', 'set', `devDependencies.slipway=file:${tarball}`);
  await run(cwd, 'npm', 'install', '--no-audit', '--no-fund', '--ignore-scripts', '--prefer-offline');
  return cwd;
}

const WRONG = `
import type { EdgeContainerNodePool, Manifest } from 'slipway';
import type {} from 'slipway/pulumi';
import { shop } from './shop.js';

type Spec = EdgeContainerNodePool['spec'];
const [cluster, pool] = shop('a', 1);
export const right: Spec = { ...pool.spec, machineFilter: 'name:a' };
export const wrong: Spec[] = [
  // @ts-expect-error
  { ...pool.spec, nodeCuont: 1 },
  // @ts-expect-error
  { ...pool.spec, nodeCount: '1' },
  // @ts-expect-error
  { ...pool.spec, clusterRef: { name: 'a', external: 'a' } },
  // @ts-expect-error
  { location: 'us-central1' },
];
// @ts-expect-error
export const channel: Manifest = { ...cluster, spec: { ...cluster.spec, releaseChannel: 'SOMETIMES' } };
`;

test('the Vitest example passes without Pulumi, and a wrong field does not compile', async () => {
  const cwd = await install('vitest');
  expect(existsSync(join(cwd, 'node_modules/@pulumi'))).toBe(false);
  expect(await run(cwd, 'npm', 'test')).toContain('4 passed');
  writeFileSync(join(cwd, 'wrong.ts'), WRONG);
  // Without skipLibCheck, so that the package's own declarations are checked too.
  await run(cwd, 'npx', 'tsc', 'wrong.ts', '--noEmit', '--strict', '--module', 'nodenext', '--types', 'node');
}, 600_000);

test("the Pulumi example passes, as do programs that use the rest of Pulumi's SDK", async () => {
  const cwd = await install('pulumi-typescript');
  cpSync(join(ROOT, 'test/clients/pulumi-sdk'), cwd, { recursive: true });
  expect(await run(cwd, 'npm', 'test')).toMatch(/Test Files +2 passed/);
}, 600_000);
