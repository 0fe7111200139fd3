import { expect, test } from 'vitest';
import {
  expectInvalid,
  expectRefused,
  REGION,
  ROOT,
  template,
  testCompute,
  ZONE,
} from '../../../../../test/support/compute-fixtures.ts';
import { scratchFolder } from '../../../../../test/support/test-cloud.ts';

test('a name is an RFC 1035 label, unique in its scope', async () => {
  const { post } = await testCompute();
  for (const name of [undefined, 'Big', '1st', 'end-', 'a/b', 'x'.repeat(64)])
    await expectInvalid(post(`${ZONE}/disks`, { name }), "Invalid value for field 'resource.name'");
  await post(`${ZONE}/disks`, { name: 'x'.repeat(63) });
  await post('zones/us-central1-b/disks', { name: 'x'.repeat(63) });
  await expectRefused(post(`${ZONE}/disks`, { name: 'x'.repeat(63) }), 409, 'alreadyExists');
  await expectInvalid(post('zones/mars-1-a/disks', { name: 'a' }), 'Unknown zone');
});

test('an error has a reason and no status, and names a missing resource by its path', async () => {
  const { rest } = await testCompute();
  const message = "The resource 'projects/demo-project/global/networks/nope' was not found";
  expect((await rest('GET', '/compute/v1/projects/123456789012/global/networks/nope')).body).toEqual({
    error: { code: 404, message, errors: [{ message, domain: 'global', reason: 'notFound' }] },
  });
});

test.each([
  `${ROOT}/global/networks/default`,
  'http://127.0.0.1:1/compute/beta/projects/demo-project/global/networks/default',
  'projects/123456789012/global/networks/default',
  'global/networks/default',
])('the reference %s comes back as a v1 link', async (network) => {
  const { post, get } = await testCompute();
  await post(`${ZONE}/instanceGroups`, { name: 'g', network });
  expect((await get(`${ZONE}/instanceGroups/g`)).network).toBe(`${ROOT}/global/networks/default`);
});

test('a bare name, or a URL of another kind, is malformed as a reference', async () => {
  const { post } = await testCompute();
  for (const network of ['default', 'global/firewalls/default'])
    await expectInvalid(post(`${ZONE}/instanceGroups`, { name: 'g', network }), 'The URL is malformed');
});

test('unknown and output-only fields are ignored, and the server sets the identity', async () => {
  const { post, get } = await testCompute();
  const { targetId } = await post(`${ZONE}/instanceGroups`, { name: 'g', zone: '', id: '7', size: 9, colour: 'red' });
  expect(targetId).toMatch(/^\d{19}$/);
  expect(await get(`${ZONE}/instanceGroups/g`)).toEqual({
    kind: 'compute#instanceGroup',
    id: targetId,
    name: 'g',
    creationTimestamp: expect.stringMatching(/^\d{4}-/),
    selfLink: `${ROOT}/${ZONE}/instanceGroups/g`,
    zone: `${ROOT}/${ZONE}`,
    size: 0,
    fingerprint: expect.any(String),
  });
});

test('a resource can be read by its id, in its own scope only', async () => {
  const { post, get } = await testCompute();
  const { targetId } = await post('global/instanceTemplates', template('t'));
  expect((await get(`global/instanceTemplates/${targetId}`)).name).toBe('t');
  await expectRefused(get(`${REGION}/instanceTemplates/${targetId}`), 404, 'notFound');
});

test('v1 and beta share one stored form, which v1 shows without the beta fields', async () => {
  const { post, get } = await testCompute();
  const beta = `/compute/beta/projects/demo-project/${ZONE}/disks`;
  await post(beta, { name: 'd', multiWriter: true });
  expect(await get(`${beta}/d`)).toMatchObject({ name: 'd', multiWriter: true });
  expect(await get(`${ZONE}/disks/d`)).not.toHaveProperty('multiWriter');
});

test('labels follow the rules of resource labels, and their fingerprint must be current', async () => {
  const { post, get } = await testCompute();
  await expectInvalid(post(`${ZONE}/disks`, { name: 'd', labels: { Big: 'x' } }), "field 'resource.labels'");
  await post(`${ZONE}/disks`, { name: 'd', labels: { blank: '' } });
  const { labelFingerprint, labels } = await get(`${ZONE}/disks/d`);
  expect(labels).toEqual({ blank: '' });
  await post(`${ZONE}/disks/d/setLabels`, { labelFingerprint, labels: { a: 'b' } });
  await expectRefused(post(`${ZONE}/disks/d/setLabels`, { labelFingerprint }), 412, 'conditionNotMet');
});

test('a method that is not built says so', async () => {
  const { post } = await testCompute();
  await expectRefused(post('global/networks/default/addPeering', {}), 501, 'notImplemented');
});

test('an operation lives in the scope of its target, and wait holds until it is done', async () => {
  const { post, get, names, remove, cloud } = await testCompute({ pace: 'manual' });
  const started = await post(`${ZONE}/disks`, { name: 'd' });
  const path = `${ZONE}/operations/${started.name}`;
  expect(started).toMatchObject({
    kind: 'compute#operation',
    operationType: 'insert',
    status: 'RUNNING',
    progress: 0,
    targetLink: `${ROOT}/${ZONE}/disks/d`,
    selfLink: `${ROOT}/${path}`,
    zone: `${ROOT}/${ZONE}`,
  });
  await expectRefused(get(`global/operations/${started.name}`), 404, 'notFound');
  await expectRefused(post(`${REGION}/operations/${started.name}/wait`), 404, 'notFound');

  const waiting = post(`${path}/wait`);
  expect((await get(path)).status).toBe('RUNNING');
  await cloud.advance(60);
  expect(await waiting).toMatchObject({ status: 'DONE', progress: 100, endTime: expect.any(String) });
  expect(await names(`${ZONE}/operations`, { filter: 'status = DONE' })).toEqual([started.name]);
  await remove(path);
  await expectRefused(get(path), 404, 'notFound');
});

test('a deletion fails if the resource comes into use while it runs, and it survives a restart', async () => {
  const data = scratchFolder();
  const first = await testCompute({ pace: 'manual', data });
  await first.network('n');
  const { name } = await first.remove('global/networks/n');
  await expectRefused(first.patch('global/networks/n', { mtu: 1500 }), 400, 'resourceNotReady');
  await first.subnet('s', 'n', '10.0.0.0/24');
  await first.cloud.close();

  const { get, cloud } = await testCompute({ pace: 'manual', data });
  await cloud.advance(60);
  expect(await get(`global/operations/${name}`)).toMatchObject({
    status: 'DONE',
    httpErrorStatusCode: 400,
    httpErrorMessage: 'BAD REQUEST',
    error: { errors: [{ code: 'RESOURCE_IN_USE_BY_ANOTHER_RESOURCE' }] },
  });
  expect((await get('global/networks/n')).name).toBe('n');
});

test('a repeated request id gives the first operation, and must be a UUID other than zero', async () => {
  const { post } = await testCompute();
  const requestId = '3f2b8c1e-0000-4000-8000-000000000001';
  const insert = (id: string) => post(`${ZONE}/disks?requestId=${id}`, { name: 'd' });
  const first = await insert(requestId);
  expect(first.clientOperationId).toBe(requestId);
  expect(await insert(requestId)).toEqual(first);
  for (const id of ['abc', '00000000-0000-0000-0000-000000000000']) await expectInvalid(insert(id), 'requestId');
});
