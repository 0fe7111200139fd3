import { describe, expect, test } from 'vitest';
import { clusterBody, PARENT } from '../../test/support/edge-fixtures.ts';
import { testServer } from '../../test/support/test-cloud.ts';

const API = '/edgecontainer/v1';
const AT = `${API}/${PARENT}`;

/** A server with these clusters, each of which has a pod limit of its own. */
async function withClusters(limits: Record<string, number>, options = {}) {
  const server = await testServer(options);
  for (const [id, defaultMaxPodsPerNode] of Object.entries(limits))
    await server.rest('POST', `${AT}/clusters?clusterId=${id}`, clusterBody({ defaultMaxPodsPerNode, labels: { id } }));
  const list = (query: Record<string, string>, path = `${AT}/clusters`) =>
    server.rest('GET', `${path}?${new URLSearchParams(query).toString()}`);
  const ids = async (...args: Parameters<typeof list>) =>
    (await list(...args)).body.clusters?.map(({ name }: { name: string }) => name.split('/').at(-1)).join('');
  const patch = (mask: string, body: object) => server.rest('PATCH', `${AT}/clusters/a?updateMask=${mask}`, body);
  return { ...server, list, ids, patch, get: async () => (await server.rest('GET', `${AT}/clusters/a`)).body };
}

const refusal = (code: number, status: string, message = '') => ({
  status: code,
  body: { error: { code, status, message: expect.stringContaining(message) } },
});
const invalid = (message: string) => refusal(400, 'INVALID_ARGUMENT', message);

describe('lists', () => {
  test('only the page size may change between pages', async () => {
    const { list, ids } = await withClusters({ a: 1, b: 2, c: 3 });
    const pageToken = (await list({ pageSize: '1' })).body.nextPageToken;
    expect(await ids({ pageToken, pageSize: '2' })).toBe('bc');
    expect((await list({ pageToken, pageSize: '2' })).body.nextPageToken).toBeUndefined();
    expect(await list({ pageToken, filter: 'a' })).toMatchObject(invalid('pageToken'));
    expect(await list({ pageToken }, `${AT}/machines`)).toMatchObject(invalid('pageToken'));
  });

  test.each([
    { pageSize: '-1' },
    { pageToken: 'garbage' },
    { orderBy: 'colour' },
    { orderBy: 'labels' },
    { filter: 'colour=red' },
  ])('%j is refused', async (query) =>
    expect(await (await withClusters({})).list(query)).toMatchObject(invalid(Object.keys(query)[0]!)),
  );

  test('orders and filters by the type of a field', async () => {
    const { ids } = await withClusters({ a: 100, b: 9, c: 100 });
    expect(await ids({ orderBy: 'default_max_pods_per_node' })).toBe('bac');
    expect(await ids({ order_by: ' defaultMaxPodsPerNode  desc , ~name,' })).toBe('cab');
    expect(await ids({ filter: 'defaultMaxPodsPerNode > 10 -labels.id = c' })).toBe('a');
  });

  test('the location - means every location of one project, and an empty list is left out', async () => {
    const { rest, ids, list } = await withClusters({ a: 1 });
    await rest('POST', `${API}/projects/demo-project/locations/us-west1/clusters?clusterId=b`, clusterBody());
    expect(await ids({}, `${API}/projects/demo-project/locations/-/clusters`)).toBe('ab');
    expect(await list({}, `${API}/projects/demo/locations/-/clusters`)).toEqual({ status: 200, body: {} });
    expect(await list({}, `${AT}/clusters/missing/nodePools`)).toMatchObject(refusal(404, 'NOT_FOUND'));
  });
});

describe('updates', () => {
  test('change what is masked, clear what is masked but absent, and ignore outputs', async () => {
    const { patch, get } = await withClusters({ a: 64 });
    await patch('default_max_pods_per_node,labels,status', {
      defaultMaxPodsPerNode: 32,
      status: 'ERROR',
      releaseChannel: 'NONE',
    });
    expect(await get()).toMatchObject({ defaultMaxPodsPerNode: 32, status: 'RUNNING', releaseChannel: 'REGULAR' });
    expect(await get()).not.toHaveProperty('labels');
  });

  test.each(['', '*'])('overwrite every field with the mask "%s"', async (mask) => {
    const { patch, get } = await withClusters({ a: 64 });
    expect((await patch(mask, clusterBody())).status).toBe(200);
    expect((await get()).defaultMaxPodsPerNode).toBe(110);
  });

  test.each(['colour', 'networking.clusterIpv4CidrBlocks.0', 'labels.a.b', '.'])(
    'refuse the mask "%s"',
    async (mask) => {
      expect(await (await withClusters({ a: 64 })).patch(mask, {})).toMatchObject(invalid('updateMask'));
    },
  );

  test('refuse an immutable field only when its value would change', async () => {
    const { patch, get } = await withClusters({ a: 64 });
    expect((await patch('authorization', await get())).status).toBe(200);
    expect(
      await patch('authorization', { authorization: { adminUsers: { username: 'x@example.com' } } }),
    ).toMatchObject(invalid('cannot be changed'));
  });
});

describe('requests', () => {
  test('a repeated request id gives the first operation and does nothing more', async () => {
    const { rest, ids } = await withClusters({});
    const create = (requestId: string) =>
      rest('POST', `${AT}/clusters?clusterId=a&requestId=${requestId}`, clusterBody());
    const first = await create('one');
    expect(await create('two')).toMatchObject(refusal(409, 'ALREADY_EXISTS'));
    await rest('DELETE', `${AT}/clusters/a?requestId=two`);
    expect(await create('one')).toEqual(first);
    expect(await ids({})).toBeUndefined();
    expect(await create('x'.repeat(37))).toMatchObject(invalid('requestId'));
  });

  test('may use snake case, enum numbers, quoted numbers and the project number, and the URL decides the name', async () => {
    const { rest, get } = await withClusters({});
    const body = { ...clusterBody(), name: 'other', release_channel: 1, default_max_pods_per_node: '64' };
    await rest(
      'POST',
      `${API}/projects/123456789012/locations/us-central1/clusters?cluster_id=a&alt=json&prettyPrint=False`,
      `\uFEFF${JSON.stringify(body)}`,
    );
    expect(await get()).toMatchObject({
      name: `${PARENT}/clusters/a`,
      releaseChannel: 'NONE',
      defaultMaxPodsPerNode: 64,
    });
    expect((await rest('GET', `${AT}/clusters/a?$alt=json;enum-encoding=int`)).body).toMatchObject({
      releaseChannel: 1,
      status: 2,
    });
  });

  test.each([
    ['', '{"labels":', 'Invalid JSON payload'],
    ['', '[]', 'Root element'],
    ['', { networking: { colour: 1 } }, `Unknown name "colour" at 'cluster.networking'`],
    ['', { controlPlane: { local: {}, remote: {} } }, 'Only one of'],
    ['&colour=red', {}, 'Cannot bind query parameter'],
    ['', clusterBody({ labels: { Tier: 'a' } }), 'lowercase'],
    ['', clusterBody({ labels: { a: 'x'.repeat(64) } }), 'at most 63'],
    [
      '',
      clusterBody({ labels: Object.fromEntries(Array.from({ length: 65 }, (_, at) => [`k${at}`, ''])) }),
      'at most 64',
    ],
  ])('are refused, storing nothing: $2', async (query, body, message) => {
    const { rest, list } = await withClusters({});
    expect(await rest('POST', `${AT}/clusters?clusterId=a${query}`, body)).toMatchObject(invalid(message));
    expect([(await list({})).body, (await list({}, `${AT}/operations`)).body]).toEqual([{}, {}]);
  });

  test('an error about a field names it in a BadRequest detail', async () => {
    const { body } = await (await withClusters({})).list({ pageSize: '-1' });
    expect(body.error.details).toEqual([
      {
        '@type': 'type.googleapis.com/google.rpc.BadRequest',
        fieldViolations: [{ field: 'pageSize', description: 'must not be negative' }],
      },
    ]);
  });

  test.each(['a%00', '%zz', 'a%2Fb'])('the id %s in a path is refused', async (id) => {
    expect(await (await withClusters({ a: 1 })).rest('GET', `${AT}/clusters/${id}`)).toMatchObject(invalid(''));
  });

  test('an unknown path is unimplemented, and never a missing resource', async () => {
    expect(await (await withClusters({})).rest('GET', `${AT}/widgets/a`)).toMatchObject(refusal(501, 'UNIMPLEMENTED'));
  });
});

test('an operation shows its target and verb, ends with one of a response and an error, and can be listed and deleted', async () => {
  const { rest, cloud, list } = await withClusters({}, { pace: 'manual' });
  const create = async (id: string) => (await rest('POST', `${AT}/clusters?clusterId=${id}`, clusterBody())).body;
  const [kept, cancelled] = [await create('a'), await create('b')];
  expect(kept).toEqual({
    name: expect.stringMatching(`^${PARENT}/operations/[^/]+$`),
    metadata: {
      '@type': 'type.googleapis.com/google.cloud.edgecontainer.v1.OperationMetadata',
      createTime: expect.any(String),
      target: `${PARENT}/clusters/a`,
      verb: 'create',
      apiVersion: 'v1',
    },
  });
  expect(await rest('DELETE', `${AT}/clusters/a`)).toMatchObject(refusal(409, 'ABORTED', kept.name));
  await rest('POST', `${API}/${cancelled.name}:cancel`, '""');
  expect((await list({ filter: 'done = false' }, `${AT}/operations`)).body).toEqual({ operations: [kept] });
  await cloud.advance(86_400);

  const read = async ({ name }: { name: string }) => (await rest('GET', `/v1/${name}`)).body;
  expect(await read(kept)).toMatchObject({
    done: true,
    response: { '@type': expect.stringMatching(/v1\.Cluster$/), status: 'RUNNING' },
  });
  expect(await read(cancelled)).toMatchObject({
    done: true,
    error: { code: 1 },
    metadata: { requestedCancellation: true },
  });
  expect(await read(cancelled)).not.toHaveProperty('response');
  await rest('DELETE', `${API}/${kept.name}`);
  expect((await read(kept)).error.status).toBe('NOT_FOUND');
});
