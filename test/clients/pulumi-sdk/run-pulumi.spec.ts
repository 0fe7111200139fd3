// Runs inside a copy of examples/pulumi-typescript, against the packed package.
import * as gcp from '@pulumi/gcp';
import * as pulumi from '@pulumi/pulumi';
import { startSlipway } from 'slipway';
import { runPulumi } from 'slipway/pulumi';
import { expect, onTestFinished, test, vi } from 'vitest';

vi.setConfig({ testTimeout: 60_000 });

const { Cluster, NodePool, VpnConnection } = gcp.edgecontainer;
const STORE = 'projects/demo-project/locations/us-central1/clusters/store';
const IDS = [STORE, 'demo-project/us-central1/store', 'us-central1/store'];
const ARGS = {
  location: 'us-central1',
  fleet: { project: 'projects/123456789012' },
  authorization: { adminUsers: { username: 'admin@example.com' } },
  networking: { clusterIpv4CidrBlocks: ['10.0.0.0/16'], servicesIpv4CidrBlocks: ['10.1.0.0/16'] },
};
const store = (args = {}, options = {}) => new Cluster('store', { ...ARGS, name: 'store', ...args }, options);
const pool = (cluster: gcp.edgecontainer.Cluster, nodeCount: number, options = {}) =>
  new NodePool(
    'pool',
    { cluster: cluster.name, location: cluster.location, nodeLocation: 'us-central1-edge-customer-a', nodeCount },
    options,
  );

async function cloud() {
  const slipway = await startSlipway();
  onTestFinished(slipway.close);
  return (program: () => unknown, options = {}) => runPulumi(slipway, program, options);
}

test('a cluster has every output, and its secret ones are secrets', async () => {
  const up = await cloud();
  const { outputs } = await up(
    () => {
      const cluster = store({ labels: { team: 'retail' } });
      const { clusterCaCertificate, effectiveLabels, pulumiLabels, endpoint } = cluster;
      return {
        cluster,
        secret: [clusterCaCertificate, effectiveLabels, pulumiLabels, endpoint].map((output) =>
          pulumi.isSecret(output as pulumi.Output<unknown>),
        ),
      };
    },
    { config: { 'gcp:defaultLabels': { owner: 'platform' } } },
  );
  const [time, version] = [expect.stringMatching(/^20.*Z$/), expect.stringMatching(/^\d+\.\d+/)];
  const all = { team: 'retail', owner: 'platform', 'goog-pulumi-provisioned': 'true' };
  expect(outputs).toMatchObject({
    secret: [true, true, true, false],
    cluster: {
      id: STORE,
      project: 'demo-project',
      status: 'RUNNING',
      clusterCaCertificate: expect.stringContaining('BEGIN CERTIFICATE'),
      endpoint: expect.stringMatching(/^[\d.]+$/),
      port: 443,
      controlPlaneVersion: version,
      // It has no nodes yet.
      nodeVersion: '',
      createTime: time,
      updateTime: time,
      maintenanceEvents: [],
      effectiveLabels: all,
      pulumiLabels: all,
      fleet: { membership: expect.stringContaining('/memberships/') },
    },
  });
  expect(outputs.cluster).toHaveProperty('labels', { team: 'retail' });
});

test.each(IDS)('get and import take the id %s', async (id) => {
  const up = await cloud();
  await expect(up(() => Cluster.get('found', id))).rejects.toThrow(`"found": ${STORE} does not exist`);
  await expect(up(() => new Cluster('own', ARGS, { import: id }))).rejects.toThrow(`there is no ${STORE} to import`);
  await up(() => store(), { stack: 'other' });
  const { outputs } = await up(() => ({
    read: Cluster.get('found', id).status,
    imported: new Cluster('own', ARGS, { import: id }).name,
  }));
  expect(outputs).toEqual({ read: 'RUNNING', imported: 'store' });
});

test('a second run is an update, which heeds ignoreChanges and refuses a replacement', async () => {
  const up = await cloud();
  const count = async (nodeCount: number, options = {}) =>
    (await up(() => ({ count: pool(store(), nodeCount, options).nodeCount }))).outputs.count;
  expect(await count(1)).toBe(1);
  expect(await count(2)).toBe(2);
  expect(await count(3, { ignoreChanges: ['nodeCount'] })).toBe(2);
  await expect(up(() => store({ fleet: { project: 'projects/5' } }))).rejects.toThrow(/: fleet.project cannot change/);
  await expect(up(() => store(), { stack: 'other' })).rejects.toThrow('already exists');
});

test('a failure stops what depends on it, and shows no secret', async () => {
  const up = await cloud();
  const failure = await up(() => pool(store({ targetVersion: pulumi.secret('9.87.6') }), 1)).catch(String);
  expect(failure).toMatch(/Cluster "store": .*\(hidden\)/);
  expect(failure).not.toContain('9.87.6');
  await expect(up(() => Promise.reject(new Error('of its own')))).rejects.toThrow('of its own');
  await expect(up(() => ({}))).rejects.toThrow('made no resource');
});

test('components, explicit providers and resources made in an apply are all seen', async () => {
  const up = await cloud();
  const { resources } = await up(() => {
    const provider = new gcp.Provider('other', { project: 'other-project', defaultLabels: { via: 'provider' } });
    const parent = new pulumi.ComponentResource('shops:index:Site', 'site');
    const cluster = new Cluster('store', ARGS, { provider, parent });
    cluster.id.apply(
      (id) => new VpnConnection('vpn', { cluster: id, location: 'us-central1', vpc: 'default' }, { provider }),
    );
  });
  expect(resources.map(({ outputs }) => outputs)).toMatchObject([
    { project: 'other-project', name: expect.stringMatching(/^store-[\da-f]{7}$/), pulumiLabels: { via: 'provider' } },
    { details: [{ state: 'STATE_CONNECTED', cloudRouters: [{ name: expect.any(String) }] }] },
  ]);
});

test('another type is refused by name, unless mocks take it', async () => {
  const up = await cloud();
  const program = () => ({ url: new gcp.storage.Bucket('logs', { location: 'US' }).url });
  await expect(up(program)).rejects.toThrow('gcp:storage/bucket:Bucket is not supported');
  const mocks = {
    newResource: ({ name }: pulumi.runtime.MockResourceArgs) => ({ id: name, state: { url: `gs://${name}` } }),
  };
  expect((await up(program, { mocks })).outputs).toEqual({ url: 'gs://logs' });
});

test('programs run side by side, each with its own config and cloud', async () => {
  const names = ['a', 'b', 'c'];
  const program = async () => {
    await gcp.organizations.getProject({});
    return store({ labels: { own: new pulumi.Config().require('own') } });
  };
  const results = await Promise.all(names.map(async (own) => (await cloud())(program, { config: { own } })));
  expect(results.map(({ resources }) => resources.map(({ outputs }) => outputs.labels))).toEqual(
    names.map((own) => [{ own }]),
  );
});

test('a slow apply is awaited, and one that throws rejects', async () => {
  const up = await cloud();
  const later = () => {
    const cluster = store();
    cluster.id.apply(async () => {
      await new Promise((resolve) => setTimeout(resolve, 300));
      pool(cluster, 99);
    });
  };
  await expect(up(later)).rejects.toThrow(/NodePool "pool": .*99 machines/);
  const name = () =>
    pulumi.output('store').apply((): string => {
      throw new Error('of its own');
    });
  await expect(up(() => void store({ name: name() }))).rejects.toThrow('of its own');
});
