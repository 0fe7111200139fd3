import { InstanceGroupsClient, InstancesClient, ZoneOperationsClient } from '@google-cloud/compute';
import { OAuth2Client } from 'google-auth-library';
import { expect, test, vi } from 'vitest';
import { vm } from './support/compute-fixtures.ts';
import { testServer } from './support/test-cloud.ts';

test("Google's Node client manages instances and their group", async () => {
  vi.stubEnv('METADATA_SERVER_DETECTION', 'none');
  const { url } = await testServer({ pace: 100 });
  const authClient = new OAuth2Client();
  authClient.setCredentials({ access_token: 'made-up' });
  const options = {
    protocol: 'http',
    apiEndpoint: '127.0.0.1',
    port: Number(new URL(url).port),
    authClient,
    projectId: 'demo-project',
  };
  const [instances, groups, operations] = [
    new InstancesClient(options),
    new InstanceGroupsClient(options),
    new ZoneOperationsClient(options),
  ];
  const at = { project: 'demo-project', zone: 'us-central1-a' };
  const paging = { autoPaginate: false };
  const group = { ...at, instanceGroup: 'web' };
  async function finish(call: Promise<[{ latestResponse: { name?: string | null } }, ...unknown[]]>) {
    const [{ latestResponse }] = await call;
    const [operation] = await operations.wait({ ...at, operation: latestResponse.name });
    expect([operation.status, operation.error]).toEqual(['DONE', undefined]);
  }

  for (const name of ['a', 'b']) await finish(instances.insert({ ...at, instanceResource: vm(name) }));
  await finish(groups.insert({ ...at, instanceGroupResource: { name: 'web' } }));
  const members = ['a', 'b'].map((name) => ({ instance: `zones/us-central1-a/instances/${name}` }));
  await finish(groups.addInstances({ ...group, instanceGroupsAddInstancesRequestResource: { instances: members } }));
  await finish(instances.stop({ ...at, instance: 'a' }));

  expect((await groups.get(group))[0].size).toBe(2);
  const statuses: unknown[] = [];
  for await (const { status } of groups.listInstancesAsync(
    {
      ...group,
      maxResults: 1,
      instanceGroupsListInstancesRequestResource: {},
    },
    paging,
  ))
    statuses.push(status);
  expect(statuses).toEqual(['TERMINATED', 'RUNNING']);
  const found: unknown[] = [];
  for await (const [scope, list] of instances.aggregatedListAsync({ project: at.project }, paging))
    found.push(...(list.instances ?? []).map(({ name }) => `${scope}/${name}`));
  expect(found).toEqual(['zones/us-central1-a/a', 'zones/us-central1-a/b']);

  await finish(groups.delete(group));
  await expect(groups.get(group)).rejects.toThrow('was not found');
});
