import { expect, test } from 'vitest';
import {
  ADMIN,
  adminBody,
  CLUSTER,
  clusterBody,
  MEMBERSHIP,
  PARENT,
  POOL,
  poolBody,
  V36,
} from '../support/bare-metal-fixtures.ts';
import { requireClient } from '../support/real-clients.ts';
import { testServer } from '../support/test-cloud.ts';

test("Google's Node client can call every bare-metal method that it has", async () => {
  const { url } = await testServer();
  // The package's entry point would load several hundred other APIs.
  const { locations } = requireClient('googleapis/build/src/apis/gkeonprem').gkeonprem('v1').projects;
  const { bareMetalAdminClusters: admins, bareMetalClusters: clusters } = locations;
  const pools = clusters.bareMetalNodePools;
  const resources = [admins, clusters, pools, ...[admins, clusters, pools].map(({ operations }) => operations)];
  const uncalled = new Map(
    resources.map((resource) => [
      resource,
      new Set(Object.getOwnPropertyNames(Object.getPrototypeOf(resource)).filter((name) => name !== 'constructor')),
    ]),
  );
  const countUncalled = () => [...uncalled.values()].flatMap((methods) => [...methods]).length;
  expect(countUncalled()).toBe(37);
  async function call(resource: Record<string, Function>, method: string, request: object) {
    uncalled.get(resource)?.delete(method);
    return (await resource[method]!(request, { rootUrl: `${url}/gkeonprem/`, noProxy: ['127.0.0.1'] })).data;
  }

  const site = [
    [admins, ADMIN, PARENT, 'bareMetalAdminCluster', adminBody(), { membership: MEMBERSHIP }],
    [clusters, CLUSTER, PARENT, 'bareMetalCluster', clusterBody(), { adminClusterMembership: MEMBERSHIP }],
    [pools, POOL, CLUSTER, 'bareMetalNodePool', poolBody(), {}],
  ] as const;
  for (const [resource, name, parent, noun, body, enrolment] of site) {
    const id = { [`${noun}Id`]: name.split('/').at(-1) };
    const created = await call(resource, 'create', { parent, ...id, requestBody: body });
    expect(await call(locations.operations, 'get', { name: created.name })).toMatchObject({
      done: true,
      response: body,
    });
    expect(await call(resource.operations, 'get', { name: created.name.replace(PARENT, name) })).toEqual(created);
    expect(await call(resource.operations, 'list', { name })).toEqual({ operations: [created] });

    const { etag } = await call(resource, 'get', { name });
    const patch = { name, updateMask: 'annotations', requestBody: { etag, annotations: { stage: 'live' } } };
    await call(resource, 'patch', patch);
    await expect(call(resource, 'patch', patch)).rejects.toMatchObject({ status: 409 });

    const bindings = [{ role: 'roles/gkeonprem.viewer', members: ['user:ops@example.com'] }];
    await call(resource, 'setIamPolicy', { resource: name, requestBody: { policy: { bindings } } });
    expect(await call(resource, 'getIamPolicy', { resource: name, 'options.requestedPolicyVersion': 3 })).toMatchObject(
      { bindings },
    );
    const asked = { permissions: [`gkeonprem.${noun}s.get`] };
    expect(await call(resource, 'testIamPermissions', { resource: name, requestBody: asked })).toEqual(asked);

    await call(resource, 'unenroll', { name });
    expect(await call(resource, 'list', { parent })).toEqual({});
    await call(resource, 'enroll', { parent, requestBody: { ...id, ...enrolment } });
    expect(await call(resource, 'list', { parent })).toMatchObject({
      [`${noun}s`]: [{ name, annotations: { stage: 'live' } }],
    });
  }

  expect((await call(admins, 'queryVersionConfig', { parent: PARENT })).versions[0]).toEqual({ version: V36 });
  const upgrades = await call(clusters, 'queryVersionConfig', { parent: PARENT, 'upgradeConfig.clusterName': CLUSTER });
  expect(upgrades.versions).toEqual([{ version: V36 }, { version: '1.36.100-gke.144' }]);
  expect((await call(locations, 'list', { name: 'projects/demo-project' })).locations).toContainEqual(
    await call(locations, 'get', { name: PARENT }),
  );
  await call(pools, 'delete', { name: POOL });
  await call(clusters, 'delete', { name: CLUSTER });
  await expect(call(clusters, 'get', { name: CLUSTER })).rejects.toMatchObject({ status: 404 });
  expect(countUncalled()).toBe(0);
});
