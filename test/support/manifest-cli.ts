import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { toYaml } from './manifests.ts';
import { slipway } from './slipway-process.ts';
import { scratchFolder, testServer } from './test-cloud.ts';

/** The built CLI, on one file of manifests, against a server in this process. Each verb rewrites the file. */
export async function manifestCli(options?: Parameters<typeof testServer>[0]) {
  const { cloud, url, rest } = await testServer(options);
  const cwd = scratchFolder();

  function run(verb: string, objects: object[], ...flags: string[]) {
    writeFileSync(join(cwd, 'manifests.yaml'), toYaml(objects));
    return slipway([verb, '-f', 'manifests.yaml', '--target', url, ...flags], { cwd });
  }
  async function expectSuccess(...input: Parameters<typeof run>) {
    const { code, stdout, stderr } = await run(...input);
    expect(code, stdout + stderr).toBe(0);
    return stdout;
  }
  const expectSettled = (objects: object[]) => expectSuccess('plan', objects, '--detailed-exitcode');
  return {
    cloud,
    rest,
    run,
    expectSettled,
    plan: (objects: object[]) => expectSuccess('plan', objects),
    get: async (objects: object[]) => JSON.parse(await expectSuccess('get', objects, '-o', 'json')).items,
    /** Applies, and expects a plan then to find nothing left to do. */
    converge: async (objects: object[]) => {
      await expectSuccess('apply', objects);
      await expectSettled(objects);
    },
  };
}
