import { expect, onTestFinished, test } from 'vitest';
import {
  cryptoKey,
  edgeCluster,
  edgePool,
  keyRing,
  LOCATION,
  manifestMaker,
  project,
  serviceAccount,
} from '../../support/manifests.ts';
import { cnrm, eventually, installCrds, kubectl, kubernetes, operatorRig } from '../../support/operator-rig.ts';
import { slipway } from '../../support/slipway-process.ts';

test('a failed deletion is reported, keeps the finalizer and is tried again', async () => {
  const { space, start, cloud } = await operatorRig();
  await start();
  const [cluster, pool] = [edgeCluster('store'), edgePool('tills')];
  await space.create(cluster, pool);
  await space.reaches(pool, 'UpToDate');
  await space.delete(cluster);
  await space.reaches(cluster, 'DeleteFailed', 'FAILED_PRECONDITION');
  await space.delete(pool);
  await space.gone(cluster);
  expect(await cloud.call('edgecontainer.v1/EdgeContainer.ListClusters', { parent: LOCATION })).toEqual({});
});

test('a pool that goes with its cluster stops being Ready at once', async () => {
  const { space, start } = await operatorRig();
  await start();
  const common = { location: 'us-central1-a', initialNodeCount: 1 };
  const cluster = manifestMaker('container', 'ContainerCluster', common)('main');
  const pool = manifestMaker('container', 'ContainerNodePool', common)('web', { clusterRef: { name: 'main' } });
  await space.create(cluster, pool);
  await space.reaches(pool, 'UpToDate');
  await space.delete(cluster);
  await space.reaches(pool, 'DependencyNotFound', `ContainerCluster ${space.name}/main is not found`);
  await space.delete(pool);
  await space.gone(pool);
});

test('abandon keeps the resource, and a misspelt abandon deletes nothing', async () => {
  const { space, start, writes } = await operatorRig();
  await start();
  const robot = serviceAccount('robot-one');
  const setPolicy = (policy: string) =>
    space.patch(robot, { metadata: { annotations: { [cnrm('deletion-policy')]: policy } } });
  await space.create(robot);
  await space.reaches(robot, 'UpToDate');
  await setPolicy('abandonn');
  await space.delete(robot);
  await space.reaches(robot, 'DeleteFailed', 'did you mean abandon?');
  await setPolicy('abandon');
  await space.gone(robot);
  expect(writes).toEqual(['POST serviceAccounts']);
});

test('an object deletes neither a resource that it could not adopt, nor that of the object it was copied from', async () => {
  const { space, start, writes } = await operatorRig();
  await start();
  const robot = serviceAccount('robot-one');
  await space.create(robot);
  const { annotations, finalizers } = (await space.reaches(robot, 'UpToDate')).metadata;
  const copy = serviceAccount('robot-two', {}, { annotations, finalizers });
  const cluster = edgeCluster('store');
  await space.create(copy, cluster);
  await space.reaches(cluster, 'UpToDate');
  const networking = { ...cluster.spec.networking, clusterIpv4CidrBlocks: ['10.8.0.0/16'] };
  const rival = edgeCluster('rival', { resourceID: 'store', networking });
  await space.create(rival);
  await space.reaches(rival, 'UpdateFailed', 'it is immutable');
  await space.reaches(copy, 'UpToDate');

  for (const object of [copy, rival]) await space.delete(object).then(() => space.gone(object));
  expect(writes.filter((write) => write.startsWith('DELETE'))).toEqual([expect.stringContaining('robot-two')]);
});

test('an operator on a trial cloud does not let go of an object whose resource is on Google', async () => {
  const rig = await operatorRig();
  const robot = serviceAccount('robot-one', {}, { finalizers: [cnrm('finalizer')] });
  await rig.space.create(robot);
  const memory = JSON.stringify({ uid: (await rig.space.get(robot)).metadata.uid, onGoogle: true });
  await rig.space.patch(robot, { metadata: { annotations: { 'slipway.dev/memory': memory } } });
  const marked = await rig.space.delete(robot);
  await (await rig.start()).logged('Left alone: its resource is on Google, and this target is not');
  expect(await rig.space.get(robot)).toEqual(marked);
  expect(rig.calls).toBe(0);
});

test('deleting a namespace finishes, dependents first', async () => {
  const { space, start, writes } = await operatorRig();
  onTestFinished(kubernetes.startNamespaceController());
  await start();
  const encrypted = { controlPlaneEncryption: { kmsKeyRef: { name: 'key' } } };
  const pool = edgePool('tills');
  await space.create(keyRing('ring'), cryptoKey('key'), edgeCluster('store', encrypted), pool);
  await space.reaches(pool, 'UpToDate');
  await kubectl(['delete', 'namespace', space.name, '--timeout=60s']);
  expect(writes.slice(4)).toEqual(['DELETE tills', 'DELETE store']);
});

test('removing a CRD abandons its resources, and installing it again is noticed', async () => {
  const { space, start, writes } = await operatorRig();
  await start();
  const shop = project('corner-shop', { organizationRef: { external: '123450001' } });
  await space.create(shop);
  await space.reaches(shop, 'UpToDate');
  const made = [...writes];
  await kubectl(['delete', 'crd', 'projects.resourcemanager.cnrm.cloud.google.com', '--timeout=60s']);

  await installCrds((await slipway(['crds', 'Project'])).stdout);
  await eventually(() => space.create(shop));
  await space.reaches(shop, 'UpToDate');
  expect(writes).toEqual(made);
});
