import { expect, test } from 'vitest';
import { outcomes, project, serviceAccount, testConnector } from '../../../../test/support/manifests.ts';
import { testCloud } from '../../../../test/support/test-cloud.ts';
import { ApiError } from '../../../api/api-error.ts';

const name = 'projects/team-one';
const inProject = { annotations: { 'cnrm.cloud.google.com/project-id': 'team-one' } };

test('a project takes its folder from its Namespace, moves, and is linked to billing', async () => {
  const cloud = testCloud();
  const connector = testConnector(cloud);
  const namespace = {
    apiVersion: 'v1',
    kind: 'Namespace',
    metadata: { name: 'default', annotations: { 'cnrm.cloud.google.com/folder-id': '11' } },
  };
  const readProject = () => cloud.call('cloudresourcemanager.v3/Projects.GetProject', { name });
  await connector.apply([namespace, project('team-one')]);
  expect(await readProject()).toMatchObject({ parent: 'folders/11', displayName: 'A project' });

  const moved = [
    namespace,
    project('team-one', { organizationRef: { external: 22 }, billingAccountRef: { external: '012345-ABCDEF-012345' } }),
  ];
  await connector.apply(moved);
  expect(connector.writes).toEqual(['MoveProject', 'UpdateProjectBillingInfo']);
  const [{ status }] = await connector.get(moved);
  expect(await readProject()).toMatchObject({ parent: 'organizations/22', name: `projects/${String(status.number)}` });
  expect(status.conditions[0].reason).toBe('UpToDate');
});

test('a project that was deleted with its contents is restored by the next apply', async () => {
  const connector = testConnector(testCloud());
  const objects = [serviceAccount('a-robot', {}, inProject), project('team-one')];
  await connector.apply(objects);
  expect(outcomes(await connector.delete(objects))).toEqual({ 'a-robot': 'delete', 'team-one': 'delete' });
  expect(outcomes(await connector.delete(objects))).toEqual({ 'a-robot': 'absent', 'team-one': 'absent' });
  await connector.apply(objects);
  expect(connector.writes).toEqual(['UndeleteProject', 'CreateServiceAccount']);
});

test('where reads of a project that does not exist are denied, as on Google, it and its contents are created', async () => {
  let exists = false;
  const connector = testConnector(testCloud(), (method, _request, proceed) => {
    exists ||= method === 'CreateProject';
    return exists
      ? proceed()
      : Promise.reject(new ApiError('PERMISSION_DENIED', 'The caller does not have permission'));
  });
  const objects = [serviceAccount('a-robot', {}, inProject), project('team-one', { folderRef: { external: '11' } })];
  expect(outcomes(await connector.plan(objects))).toEqual({ 'team-one': 'create', 'a-robot': 'create' });
  await connector.apply(objects);
  expect(connector.writes).toEqual(['CreateProject', 'CreateServiceAccount']);
});
