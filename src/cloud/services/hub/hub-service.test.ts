import { expect, test } from 'vitest';
import { expectRefusal, testCloud } from '../../../../test/support/test-cloud.ts';
import type { Membership } from '../../../api/generated/gkehub.v1.ts';
import type { Pace } from '../../kernel/clock.ts';
import { joinFleet, leaveFleet } from './fleet-membership.ts';

const [HUB, BETA] = ['gkehub.v1/GkeHub', 'gkehub.v1beta1/GkeHubMembershipService'] as const;
const parent = 'projects/demo-project/locations/global';
const name = `${parent}/memberships/store`;
const linkIn = (location: string) =>
  `//edgecontainer.googleapis.com/projects/demo-project/locations/${location}/clusters/store`;

function hub(pace?: Pace) {
  const cloud = testCloud({ pace });
  return {
    ...cloud,
    create: (resource: Membership = {}, membershipId = 'store') =>
      cloud.call(`${HUB}.CreateMembership`, { parent, membershipId, resource }),
    update: (updateMask: string, resource: Membership = {}) =>
      cloud.call(`${HUB}.UpdateMembership`, { name, updateMask, resource }),
    get: (which = name) => cloud.call(`${HUB}.GetMembership`, { name: which }),
    join: (location: string) =>
      cloud.run((context) =>
        joinFleet(context, {
          project: 'projects/demo-project',
          location: 'global',
          id: 'store',
          kind: 'edge',
          clusterLink: linkIn(location),
        }),
      ),
  };
}

test('a membership shows each change while it lasts, and takes one at a time', async () => {
  const cloud = hub('manual');
  const operation = await cloud.create();
  expect(await cloud.get()).toMatchObject({ state: { code: 'CREATING' } });
  await expectRefusal(cloud.update('labels'), 'ABORTED');
  await expectRefusal(cloud.create(), 'ALREADY_EXISTS');
  await cloud.advance(60);
  expect(await cloud.call('gkehub.v1/Operations.GetOperation', { name: operation.name })).toMatchObject({
    response: { name, state: { code: 'READY' } },
  });
  await cloud.call(`${HUB}.DeleteMembership`, { name });
  expect(await cloud.get()).toMatchObject({ state: { code: 'DELETING' } });
  await cloud.advance(60);
  await expectRefusal(cloud.get(), 'NOT_FOUND');
});

test('a membership has a DNS label for an id, and one cluster for good', async () => {
  const cloud = hub();
  await expectRefusal(cloud.create({}, 'Store'), 'INVALID_ARGUMENT', 'membershipId');
  await expectRefusal(cloud.create({ endpoint: { gkeCluster: {}, edgeCluster: {} } }), 'INVALID_ARGUMENT', 'only one');
  await cloud.create({ endpoint: { edgeCluster: { resourceLink: linkIn('us-west1') } } });
  await expectRefusal(cloud.update('endpoint'), 'INVALID_ARGUMENT', 'resourceLink');
  await expectRefusal(cloud.update(''), 'INVALID_ARGUMENT', 'updateMask');
});

test('an issuer brings a workload identity pool, and is cleared before it changes', async () => {
  const cloud = hub();
  await expectRefusal(cloud.create({ authority: { issuer: 'http://a.example' } }), 'INVALID_ARGUMENT', 'https');
  await cloud.create({ authority: { issuer: 'https://a.example' } });
  expect(await cloud.get()).toMatchObject({ authority: { workloadIdentityPool: 'demo-project.svc.id.goog' } });
  await expectRefusal(
    cloud.update('authority', { authority: { issuer: 'https://b.example' } }),
    'INVALID_ARGUMENT',
    'clear',
  );
  await cloud.update('authority.issuer');
  expect(await cloud.get()).not.toHaveProperty('authority');
});

test('an update through v1 keeps what only v1beta1 can set', async () => {
  const cloud = hub();
  const resource = { description: 'Leeds', infrastructureType: 'ON_PREM' } as const;
  await cloud.call(`${BETA}.CreateMembership`, { parent, membershipId: 'store', resource });
  await cloud.update('*', { labels: { a: 'b' } });
  expect(await cloud.call(`${BETA}.GetMembership`, { name })).toMatchObject({ ...resource, labels: { a: 'b' } });
});

test('clusters of one id join a fleet side by side, and each leaves alone', async () => {
  const cloud = hub();
  const [west, east] = [cloud.join('us-west1'), cloud.join('us-east1')];
  expect(west).toBe('projects/123456789012/locations/global/memberships/store');
  expect(cloud.join('us-east1')).toBe(east);
  cloud.run((context) => leaveFleet(context, east, linkIn('us-west1')));
  cloud.run((context) => leaveFleet(context, west));
  cloud.run((context) => leaveFleet(context, west));
  const { resources } = await cloud.call(`${HUB}.ListMemberships`, { parent: 'projects/demo-project/locations/-' });
  expect(resources).toEqual([await cloud.get(east)]);
  expect(resources).toMatchObject([
    { endpoint: { googleManaged: true, edgeCluster: { resourceLink: linkIn('us-east1') } } },
  ]);
});

test("a membership's policy goes with it", async () => {
  const cloud = hub();
  await cloud.create();
  const policy = { bindings: [{ role: 'roles/gkehub.viewer', members: ['user:a@example.com'] }] };
  await cloud.call('gkehub.v1/IAMPolicy.SetIamPolicy', { resource: name, policy });
  await cloud.call(`${HUB}.DeleteMembership`, { name });
  await cloud.create();
  expect(await cloud.call('gkehub.v1/IAMPolicy.GetIamPolicy', { resource: name })).not.toHaveProperty('bindings');
});
