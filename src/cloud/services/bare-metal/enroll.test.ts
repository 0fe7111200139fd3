import { expect, test } from 'vitest';
import {
  ADMIN,
  CLUSTER,
  clusterBody,
  MEMBERSHIP,
  metalSite,
  PARENT,
  POOL,
  poolBody,
  V36,
} from '../../../../test/support/bare-metal-fixtures.ts';
import { expectRefusal } from '../../../../test/support/test-cloud.ts';

const RENAMED = `${PARENT}/bareMetalClusters/2nd-plant`;
const underAdmin = { adminClusterMembership: MEMBERSHIP };

const membership = (metal: Awaited<ReturnType<typeof metalSite>>, id: string) =>
  metal.call('gkehub.v1/GkeHub.GetMembership', { name: `${PARENT}/memberships/${id}` });

test.each(['delete', 'unenroll'] as const)(
  'to %s a cluster that has pools takes force, which takes them along',
  async (verb) => {
    const metal = await metalSite();
    await expectRefusal(metal[verb](CLUSTER), 'FAILED_PRECONDITION', 'still has node pools (line)');
    await metal[verb](CLUSTER, { force: true, validateOnly: true });
    expect((await metal.get(POOL)).state).toBe('RUNNING');
    await metal[verb](CLUSTER, { force: true });
    for (const name of [CLUSTER, POOL]) await expectRefusal(metal.get(name), 'NOT_FOUND');
  },
);

test('a deleted cluster leaves its fleet, cannot be enrolled, and frees its name and machines', async () => {
  const metal = await metalSite();
  await metal.unenroll(POOL);
  await metal.delete(CLUSTER);
  await expectRefusal(membership(metal, 'plant'), 'NOT_FOUND');
  await expectRefusal(metal.enroll(CLUSTER, underAdmin), 'NOT_FOUND', 'no cluster "plant"');
  await metal.cluster();
  expect((await metal.pool()).response?.state).toBe('RUNNING');
});

test('an unenrolled cluster lives on, and is enrolled again under any id by its local name', async () => {
  const metal = await metalSite({}, { cluster: { description: 'Plant floor' } });
  const { fleet, status } = await metal.get(CLUSTER);
  await metal.unenroll(CLUSTER, { force: true });
  await expectRefusal(metal.cluster(), 'ALREADY_EXISTS', 'enroll it again');
  await expectRefusal(metal.enroll(RENAMED), 'INVALID_ARGUMENT', 'adminClusterMembership: is required');
  await expectRefusal(metal.enroll(RENAMED, underAdmin), 'NOT_FOUND', '"2nd-plant"');
  const byLocalName = { ...underAdmin, localName: 'plant' };
  await expectRefusal(metal.enroll(RENAMED, { ...byLocalName, localNamespace: 'other' }), 'NOT_FOUND', '"other/plant"');

  const { response } = await metal.enroll(RENAMED, byLocalName);
  expect(response).toMatchObject({
    name: RENAMED,
    localName: 'plant',
    description: 'Plant floor',
    state: 'RUNNING',
    fleet,
    status: { versions: status?.versions },
  });
  const { endpoint } = await membership(metal, 'plant');
  expect(endpoint?.onPremCluster?.resourceLink).toBe(`//gkeonprem.googleapis.com/${RENAMED}`);
  await expectRefusal(metal.enroll(RENAMED, byLocalName), 'ALREADY_EXISTS');
  await expectRefusal(metal.enroll(CLUSTER, underAdmin), 'ALREADY_EXISTS', `enrolled as ${RENAMED}`);
  await expectRefusal(metal.create(CLUSTER, clusterBody()), 'ALREADY_EXISTS', `enrolled as ${RENAMED}`);
  expect((await metal.update(RENAMED, { localName: 'other' })).response?.localName).toBe('plant');
  expect((await metal.enroll(`${RENAMED}/bareMetalNodePools/line`)).response).toMatchObject(poolBody());
});

test('an unenrolled pool keeps its machines, and is upgraded with its cluster', async () => {
  const metal = await metalSite();
  await metal.unenroll(POOL);
  await expectRefusal(metal.create(`${POOL}-2`, poolBody()), 'INVALID_ARGUMENT', 'already a node');
  await expectRefusal(metal.enroll(`${POOL}-2`), 'NOT_FOUND');
  await metal.update(CLUSTER, { bareMetalVersion: V36 });
  await metal.enroll(POOL, { validateOnly: true });
  await expectRefusal(metal.get(POOL), 'NOT_FOUND');
  expect((await metal.enroll(POOL)).response?.status?.version).toBe(V36);
});

test('unenrolling an admin cluster that has user clusters only warns, and they find it again by its membership', async () => {
  const metal = await metalSite();
  expect((await metal.unenroll(ADMIN)).metadata.statusMessage).toContain('still manages user clusters (plant)');
  expect((await metal.get(CLUSTER)).adminClusterName).toBeUndefined();
  expect((await membership(metal, 'admin')).endpoint?.onPremCluster?.adminCluster).toBe(true);
  await expectRefusal(metal.enroll(ADMIN), 'INVALID_ARGUMENT', 'membership: is required');
  await expectRefusal(metal.enroll(ADMIN, { membership: `${MEMBERSHIP}-2` }), 'NOT_FOUND');
  await metal.enroll(`${ADMIN}-2`, { membership: `${PARENT}/memberships/admin` });
  expect((await metal.get(CLUSTER)).adminClusterName).toBe(`${ADMIN}-2`);
});

test('an admin cluster can be installed afresh in the name of an unenrolled one', async () => {
  const metal = await metalSite();
  await metal.unenroll(ADMIN);
  expect((await metal.admin()).response?.fleet?.membership).toBe(MEMBERSHIP);
  await expectRefusal(metal.enroll(`${ADMIN}-2`, { membership: MEMBERSHIP }), 'ALREADY_EXISTS', `enrolled as ${ADMIN}`);
});
