import { join } from 'node:path';
import { apply, FailedObjectsError, plan, startSlipway } from 'slipway';
import { expect, onTestFinished, test, vi } from 'vitest';
import { edgeCluster, edgePool, keyRing, outcomes, serviceAccount } from './support/manifests.ts';
import { scratchFolder } from './support/test-cloud.ts';

async function start(options = {}) {
  const slipway = await startSlipway(options);
  onTestFinished(slipway.close);
  return slipway;
}

test("objects are planned and applied in the cloud's own project", async () => {
  const target = await start({ project: 'own-project' });
  const site = [edgePool('workers'), edgeCluster('store')];
  expect(outcomes(await plan(site, { target }))).toEqual({ store: 'create', workers: 'create' });
  expect((await apply(site, { target }))[0].resource).toMatch(/^projects\/own-project\//);
  expect(outcomes(await plan(site, { target }))).toEqual({ store: 'none', workers: 'none' });
});

test('a faulty object is refused by its place in the array', async () => {
  const objects = [keyRing('ring'), edgeCluster('store', { locatoin: 'x' })];
  await expect(apply(objects, { target: await start() })).rejects.toThrow(
    'objects[1]: spec.locatoin is not a known field; did you mean location?',
  );
});

test('a refusal rejects with every result, even after the test runner has reset its modules', async () => {
  const target = await start();
  vi.resetModules();
  const failure = await apply([edgeCluster('store'), edgePool('workers', { nodeCount: 99 })], { target }).catch(
    (error) => error,
  );
  expect(failure).toBeInstanceOf(FailedObjectsError);
  expect(outcomes(failure.results)).toEqual({ store: 'create', workers: expect.not.stringContaining('INTERNAL') });
  expect(failure.message).toMatch(/^EdgeContainerNodePool\/workers: /);
});

test('nothing is pruned without an inventory', async () => {
  const options = { target: await start(), inventory: join(scratchFolder(), 'inventory.json') };
  const [first, second] = [serviceAccount('first-one'), serviceAccount('second-one')];
  await apply([first, second], options);
  await expect(apply([first], { target: options.target, prune: true })).rejects.toThrow('needs an inventory');
  expect(outcomes(await apply([first], { ...options, prune: true }))).toEqual({
    'first-one': 'none',
    'second-one': 'delete',
  });
});
