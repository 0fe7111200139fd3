import { expect, test } from 'vitest';
import { expectRefusal, testCloud } from '../../../../test/support/test-cloud.ts';
import type { google_iam_v1_Policy as Policy } from '../../../api/generated/iam.v1.ts';

const PROJECTS = 'cloudresourcemanager.v3/Projects';
const resource = 'projects/demo-project';
const viewers = (...members: string[]) => ({ role: 'roles/viewer', members });

function projectPolicy() {
  const cloud = testCloud();
  return {
    cloud,
    set: (policy: Policy, updateMask?: string) =>
      cloud.call(`${PROJECTS}.SetIamPolicy`, { resource, policy, updateMask }),
    get: (requestedPolicyVersion?: number) =>
      cloud.call(`${PROJECTS}.GetIamPolicy`, { resource, options: { requestedPolicyVersion } }),
  };
}

test('of two writers that read the same policy, the second is aborted', async () => {
  const { get, set } = projectPolicy();
  const { etag } = await get();
  const first = await set({ etag, bindings: [viewers('user:a@example.com')] });
  await expectRefusal(set({ etag, bindings: [viewers('user:b@example.com')] }), 'ABORTED', 'concurrent');
  expect(await get()).toEqual(first);
  expect(await set({ etag: first.etag })).not.toHaveProperty('bindings');
});

test('bindings are merged, and both versions of the API show one policy', async () => {
  const { cloud, set } = projectPolicy();
  await set({
    bindings: [viewers('user:b@x.com'), { role: 'roles/editor' }, viewers('user:b@x.com', 'group:a@x.com')],
  });
  const policy = await cloud.call('cloudresourcemanager.v1/Projects.GetIamPolicy', { resource: '123456789012' });
  expect(policy.bindings).toEqual([viewers('group:a@x.com', 'user:b@x.com')]);
});

test('audit settings change only when the mask names them', async () => {
  const { set } = projectPolicy();
  const auditConfigs = [{ service: 'allServices' }];
  expect(await set({ auditConfigs })).not.toHaveProperty('auditConfigs');
  await set({ auditConfigs }, 'bindings,etag,audit_configs');
  expect(await set({})).toMatchObject({ auditConfigs });
});

test('conditions need version 3, and an older client cannot drop them unawares', async () => {
  const { get, set } = projectPolicy();
  const bindings = [{ ...viewers('user:a@x.com'), condition: { title: 'never', expression: 'false' } }];
  await expectRefusal(set({ bindings }), 'INVALID_ARGUMENT', 'version');
  await set({ bindings, version: 3 });
  expect(await get(3)).toMatchObject({ version: 3, bindings });
  const old = await get();
  expect(old.bindings).toEqual([
    { role: expect.stringMatching(/^roles\/viewer_withcond_/), members: ['user:a@x.com'] },
  ]);
  await expectRefusal(set(old), 'INVALID_ARGUMENT', 'version');
});

test.each([
  ['a member with no type', viewers('a@example.com'), 'user:'],
  ['a public project', viewers('allUsers'), 'allUsers'],
  ['a bare role', { role: 'viewer', members: ['user:a@x.com'] }, 'role'],
  ['too many principals', viewers(...Array.from({ length: 1501 }, (_, at) => `user:${at}@x.com`)), '1500'],
])('%s is refused', async (_what, binding, problem) => {
  await expectRefusal(projectPolicy().set({ bindings: [binding] }), 'INVALID_ARGUMENT', problem);
});

test('the caller holds every permission on what exists, and none on what does not', async () => {
  const { cloud } = projectPolicy();
  const permissions = ['cloudkms.keyRings.get'];
  const ring = { resource: `${resource}/locations/us/keyRings/ring` };
  const testRing = () => cloud.call('cloudkms.v1/IAMPolicy.TestIamPermissions', { ...ring, permissions });
  expect(await testRing()).toEqual({});
  await expectRefusal(cloud.call('cloudkms.v1/IAMPolicy.GetIamPolicy', ring), 'NOT_FOUND');
  await cloud.call('cloudkms.v1/KeyManagementService.CreateKeyRing', {
    parent: `${resource}/locations/us`,
    keyRingId: 'ring',
  });
  expect(await testRing()).toEqual({ permissions });
  await expectRefusal(
    cloud.call(`${PROJECTS}.TestIamPermissions`, { resource, permissions: ['a.*'] }),
    'INVALID_ARGUMENT',
  );
});
