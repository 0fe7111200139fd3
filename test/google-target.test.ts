import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { ApiError } from '../src/api/api-error.ts';
import { edgeCluster, edgePool, keyRing, LOCATION, testConnector, toYaml } from './support/manifests.ts';
import { ACCOUNT, rateLimited, simulatedGoogle } from './support/simulated-google.ts';
import { SLIPWAY, slipway } from './support/slipway-process.ts';
import { scratchFolder } from './support/test-cloud.ts';

const STORE = [edgeCluster('store'), edgePool('tills')];
const POOL = `${LOCATION}/clusters/store/nodePools/tills`;

async function rig(objects: object[] = STORE) {
  const [google, cwd] = [await simulatedGoogle(), scratchFolder()];
  const write = (content: object[]) => writeFileSync(join(cwd, 'site.yaml'), toYaml(content));
  write(objects);
  const bare = (args: string[], env = {}) =>
    slipway([...args, '--target', 'google'], { cwd, env: { ...google.env, ...env } });
  const run = (verb: string, ...flags: string[]) =>
    bare([verb, '-f', 'site.yaml', '--project', 'demo-project', ...flags]);
  const pool = () => google.cloud.call('edgecontainer.v1/EdgeContainer.GetNodePool', { name: POOL });
  const editPool = (nodePool: object) =>
    google.cloud.call('edgecontainer.v1/EdgeContainer.UpdateNodePool', {
      nodePool: { name: POOL, ...nodePool },
      updateMask: Object.keys(nodePool).join(),
    });
  return Object.assign(google, { cwd, write, bare, run, pool, editPool });
}

test('an apply names its account, shows its plan, and converges across an expired token and a run of 429s', async () => {
  const google = await rig();
  const attempts: number[] = [];
  google.intercept = async (method, proceed) => {
    if (method === 'CreateCluster') google.expireTokens();
    if (method === 'CreateNodePool' && attempts.push(performance.now()) <= 2) throw rateLimited('1s');
    return proceed();
  };
  const { code, stdout, stderr } = await google.run('apply', '--yes');
  expect(code, stderr).toBe(0);
  expect(stderr).toContain(`Target: google (simulated), as ${ACCOUNT}\n`);
  expect(stderr).toContain('Plan: 2 to create.');
  expect(stdout).toContain('Result: 2 created.');
  expect(google.calls.filter(({ error }) => error?.code === 'UNAUTHENTICATED')).toHaveLength(1);
  expect(google.requests(/^POST \/token/)).toHaveLength(2);
  expect(attempts[2]! - attempts[0]!).toBeGreaterThan(1950);
  expect(await google.pool()).toMatchObject({ nodeCount: 1 });
});

test('a create whose reply is lost is not sent again', async () => {
  const google = await rig();
  google.intercept = async (method, proceed) => {
    const reply = await proceed();
    if (method === 'CreateCluster') throw new ApiError('UNAVAILABLE', 'The connection broke');
    return reply;
  };
  expect(await google.run('apply', '--yes')).toMatchObject({ code: 0, stdout: expect.stringContaining('2 created') });
  expect(google.requests(/^POST .*clusters$/)).toHaveLength(1);
  expect(await google.run('delete', '--yes')).toMatchObject({ code: 0, stdout: expect.stringContaining('2 deleted') });
});

test('with nobody to ask and no --yes, nothing is changed', async () => {
  const google = await rig();
  expect(await google.run('apply')).toMatchObject({ code: 1, stderr: expect.stringContaining('Add --yes') });
  expect(google.writes()).toEqual([]);
});

test('what is not in the inventory is changed or deleted only with --adopt', async () => {
  const google = await rig([STORE[0]!, edgePool('tills', { nodeCount: 2 })]);
  await testConnector(google.cloud).apply(STORE);
  for (const verb of ['apply', 'delete'])
    expect(await google.run(verb, '--yes')).toMatchObject({
      code: 1,
      stderr: expect.stringMatching(/tills: .*--adopt/),
    });
  expect(google.writes()).toEqual([]);
  expect(await google.run('apply', '--yes', '--adopt')).toMatchObject({ code: 0 });
  expect(await google.pool()).toMatchObject({ nodeCount: 2 });
  expect(await google.run('delete', '--yes')).toMatchObject({ code: 0, stdout: expect.stringContaining('2 deleted') });
});

test('finding a resource already as wanted does not adopt it', async () => {
  const google = await rig();
  await testConnector(google.cloud).apply(STORE);
  expect(await google.run('apply')).toMatchObject({ code: 0, stdout: expect.stringContaining('2 unchanged') });
  expect(await google.run('delete', '--yes')).toMatchObject({ code: 1, stderr: expect.stringContaining('--adopt') });
  expect(google.writes()).toEqual([]);
});

test('a resource that someone creates after the plan was shown is left alone', async () => {
  const google = await rig([edgeCluster('store', {}, { labels: { team: 'ours' } })]);
  google.intercept = async (method, proceed) => {
    if (method === 'CreateCluster') await testConnector(google.cloud).apply([edgeCluster('store')]);
    return proceed();
  };
  expect(await google.run('apply', '--yes')).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('someone else'),
  });
  expect(google.requests(/^PATCH/)).toEqual([]);
});

test('a saved plan is applied without a question, and only while the files and the cloud are as they were', async () => {
  const google = await rig();
  await google.run('apply', '--yes');
  const bigger = [STORE[0]!, edgePool('tills', { nodeCount: 3 })];
  const applyPlan = () => google.bare(['apply', '--plan', 'change.plan']);
  google.write(bigger);
  expect(await google.run('plan', '--out', 'change.plan')).toMatchObject({ code: 0 });

  google.write([STORE[0]!, edgePool('tills', { nodeCount: 4 })]);
  expect(await applyPlan()).toMatchObject({ code: 1, stderr: expect.stringContaining('manifests have changed') });
  google.write(bigger);
  await google.editPool({ nodeConfig: { labels: { unmanaged: 'field' } } });
  expect(await applyPlan()).toMatchObject({ code: 1, stderr: expect.stringMatching(/cloud .* changed .*Pool\/tills/) });
  expect(await google.pool()).toMatchObject({ nodeCount: 1 });

  await google.run('plan', '--out', 'change.plan');
  const elsewhere = await slipway(['apply', '--plan', 'change.plan'], { cwd: google.cwd });
  expect(elsewhere).toMatchObject({ code: 1, stderr: expect.stringContaining('not local') });
  expect(await applyPlan()).toMatchObject({ code: 0 });
  expect(await google.pool()).toMatchObject({ nodeCount: 3 });
  expect(await applyPlan()).toMatchObject({ code: 1 });
});

test('a saved deletion deletes, and a file that is no plan is refused', async () => {
  const cwd = scratchFolder();
  writeFileSync(join(cwd, 'site.yaml'), toYaml(STORE));
  await slipway(['apply', '-f', '.'], { cwd });
  await slipway(['plan', '-f', '.', '--delete', '--out', 'plan.json'], { cwd });
  writeFileSync(join(cwd, 'cut.plan'), readFileSync(join(cwd, 'plan.json')).subarray(0, 99));
  expect((await slipway(['apply', '--plan', 'cut.plan'], { cwd })).stderr).toContain('Cannot read the plan cut.plan');
  expect((await slipway(['apply', '--plan', 'plan.json'], { cwd })).stdout).toContain('2 deleted');
});

test('a saved plan is refused for another data folder, and away from its manifests', async () => {
  const cwd = scratchFolder();
  writeFileSync(join(cwd, 'site.yaml'), toYaml(STORE));
  await slipway(['plan', '-f', 'site.yaml', '--data', 'stage', '--out', 'change.plan'], { cwd });
  const apply = ['apply', '--plan', join(cwd, 'change.plan')];
  expect((await slipway(apply, { cwd })).stderr).toContain('for the target local (stage), not local (.slipway)');
  expect((await slipway(apply, { cwd: scratchFolder() })).stderr).toContain('in the folder where it was made');
  expect((await slipway([...apply, '--data', './stage/'], { cwd })).stdout).toContain('2 created');
});

test('Slipway is not taken for Google outside a test, be it in a trial or behind a proxy', async () => {
  const google = await rig();
  const args = ['apply', '-f', 'site.yaml', '--project', 'demo-project', '--yes'];
  const refused = { code: 1, stderr: expect.stringContaining('Slipway, and not Google, answered') };
  expect(await google.bare(args, { SLIPWAY_TEST_AS_GOOGLE: '' })).toMatchObject(refused);
  expect(google.requests(/projects/)).toEqual([]);
  const inTrial = ['run', '--', process.execPath, SLIPWAY, ...args];
  expect(await google.bare(inTrial, { SLIPWAY_TEST_AS_GOOGLE: '' })).toMatchObject(refused);
});

test("a user's credentials are named by Google, with their quota project", async () => {
  const google = await rig([keyRing('ring')]);
  const user = { type: 'authorized_user', client_id: 'a', client_secret: 'b', refresh_token: 'c' };
  writeFileSync(google.env.GOOGLE_APPLICATION_CREDENTIALS, JSON.stringify({ ...user, quota_project_id: 'billing' }));
  expect((await google.run('plan')).stderr).toContain('as user@example.com, on the quota of billing\n');
});

test('on Google an object needs a project', async () => {
  const google = await rig();
  expect((await google.bare(['plan', '-f', 'site.yaml'])).stderr).toContain('names no project');
});
