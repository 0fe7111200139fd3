import { expect, test } from 'vitest';
import { manifestCli } from './support/manifest-cli.ts';
import { manifestMaker, project } from './support/manifests.ts';

const zone = 'us-central1-a';
const PROJECT = '/compute/v1/projects/demo-project';
const ZONE = `${PROJECT}/zones/${zone}`;
const debian = { external: 'debian-cloud/debian-12' };
const mayStop = { annotations: { 'cnrm.cloud.google.com/allow-stopping-for-update': 'true' } };
const merge = { annotations: { 'cnrm.cloud.google.com/state-into-spec': 'merge' } };

const network = manifestMaker('compute', 'ComputeNetwork', { autoCreateSubnetworks: false });
const subnetwork = manifestMaker('compute', 'ComputeSubnetwork', {
  region: 'us-central1',
  ipCidrRange: '10.2.0.0/24',
  networkRef: { name: 'net' },
});
const disk = manifestMaker('compute', 'ComputeDisk', { location: zone });
const group = manifestMaker('compute', 'ComputeInstanceGroup', { zone });
const machine = { machineType: 'e2-small', networkInterface: [{ networkRef: { external: 'default' } }] };
const template = manifestMaker('compute', 'ComputeInstanceTemplate', {
  ...machine,
  disk: [{ sourceImageRef: debian }],
});
const instance = manifestMaker('compute', 'ComputeInstance', {
  ...machine,
  zone,
  bootDisk: { initializeParams: { sourceImageRef: debian } },
});

async function membersOf(rest, name) {
  const { items = [] } = (await rest('POST', `${ZONE}/instanceGroups/${name}/listInstances`, {})).body;
  return items.map(({ instance }) => instance.split('/').at(-1)).sort();
}

test('members are a set, however they are ordered and spelt', async () => {
  const { converge, expectSettled, rest } = await manifestCli();
  const vms = ['a', 'b', 'c'].map((name) => instance(name));
  const ports = [
    { name: 'http', port: 80 },
    { name: 'http', port: 8080 },
  ];
  await converge([...vms, group('web', { instances: [{ name: 'a' }, { name: 'b' }], namedPort: ports })]);

  const path = `projects/demo-project/zones/${zone}/instances`;
  const respelt = [`https://compute.googleapis.com/compute/beta/${path}/b`, `${path}/a`, 'a'].map((external) => ({
    external,
  }));
  await expectSettled([...vms, group('web', { instances: respelt, namedPort: ports.toReversed() })]);

  await converge([...vms, group('web', { instances: [{ name: 'c' }, { external: 'c' }, { name: 'b' }] })]);
  expect(await membersOf(rest, 'web')).toEqual(['b', 'c']);
  await converge([...vms, group('web', { instances: [], namedPort: [] })]);
  expect(await membersOf(rest, 'web')).toEqual([]);
});

test('a member that was deleted is made again and put back by one apply', async () => {
  const { converge, rest } = await manifestCli();
  const objects = [group('web', { instances: [{ name: 'a' }] }), instance('a')];
  await converge(objects);
  await rest('DELETE', `${ZONE}/instances/a`);
  expect(await membersOf(rest, 'web')).toEqual([]);
  await converge(objects);
  expect(await membersOf(rest, 'web')).toEqual(['a']);
});

test('an instance is stopped for a change only with the annotation, and is started again', async () => {
  const { converge, plan, run, rest } = await manifestCli();
  const read = async () => (await rest('GET', `${ZONE}/instances/vm`)).body;
  await converge([instance('vm')]);
  const bigger = {
    machineType: 'e2-medium',
    tags: ['web'],
    serviceAccount: { scopes: ['cloud-platform'] },
    enableDisplay: true,
  };
  expect(await run('apply', [instance('vm', bigger)])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('allow-stopping-for-update'),
  });
  const untouched = await read();
  expect([untouched.status, untouched.lastStopTimestamp, untouched.tags.items]).toEqual([
    'RUNNING',
    undefined,
    undefined,
  ]);

  expect(await plan([instance('vm', bigger, mayStop)])).toContain('stops the instance, and starts it again');
  await converge([instance('vm', bigger, mayStop)]);
  expect(await read()).toMatchObject({ status: 'RUNNING', machineType: expect.stringMatching(/e2-medium$/) });
});

test('an instance that is stopped needs no annotation, and stays stopped', async () => {
  const { converge, get } = await manifestCli();
  await converge([instance('vm', { desiredStatus: 'TERMINATED' })]);
  const changed = [
    instance('vm', {
      machineType: 'n2-standard-2',
      minCpuPlatform: 'Intel Ice Lake',
      advancedMachineFeatures: { threadsPerCore: 1 },
      shieldedInstanceConfig: { enableSecureBoot: true },
    }),
  ];
  await converge(changed);
  expect((await get(changed))[0].status.currentStatus).toBe('TERMINATED');
});

test('a running instance takes new metadata, disks and addresses without stopping', async () => {
  const { converge, rest } = await manifestCli();
  const disks = [disk('one'), disk('two')];
  const nic = (more) => ({ networkInterface: [{ networkRef: { external: 'default' }, ...more }] });
  await converge([
    ...disks,
    instance('vm', { metadataStartupScript: 'echo hi', attachedDisk: [{ sourceDiskRef: { name: 'one' } }] }),
  ]);
  const spec = {
    metadata: [{ key: 'role', value: 'web' }],
    attachedDisk: [{ sourceDiskRef: { name: 'two' }, mode: 'READ_ONLY' }],
    canIpForward: true,
    deletionProtection: true,
    scheduling: { automaticRestart: false },
    ...nic({ accessConfig: [{}], aliasIpRange: [{ ipCidrRange: '/28' }] }),
  };
  await converge([...disks, instance('vm', spec, { labels: { tier: 'web' } })]);
  const { body } = await rest('GET', `${ZONE}/instances/vm`);
  expect(body.metadata.items.map(({ key }) => key).sort()).toEqual(['role', 'startup-script']);
  expect(body.disks.map(({ source }) => source.split('/').at(-1))).toEqual(['vm', 'two']);
  expect(body.lastStopTimestamp).toBeUndefined();
  await converge([
    ...disks,
    instance('vm', { attachedDisk: [], tags: [], ...nic({ accessConfig: [], aliasIpRange: [] }) }),
  ]);
});

test('an instance moves to another subnetwork, and changes how it is scheduled', async () => {
  const { converge, get } = await manifestCli();
  const beside = [network('net'), subnetwork('sub')];
  await converge([...beside, instance('vm')]);
  const moved = {
    networkInterface: [{ subnetworkRef: { name: 'sub' }, networkIp: '10.2.0.9' }],
    bootDisk: { autoDelete: false },
    scheduling: { preemptible: true, automaticRestart: false, onHostMaintenance: 'TERMINATE' },
  };
  await converge([...beside, instance('vm', moved, mayStop)]);
  expect((await get([...beside, instance('vm', moved)])).at(-1).status.observedState).toMatchObject({
    status: 'RUNNING',
    networkInterfaces: [{ networkIP: '10.2.0.9' }],
  });
});

test('an image is found by its family, and another image is refused', async () => {
  const { converge, expectSettled, run } = await manifestCli();
  const from = (external) => [
    disk('data', { imageRef: { external } }),
    instance('vm', { bootDisk: { initializeParams: { sourceImageRef: { external } } } }),
    template('web', { disk: [{ sourceImageRef: { external } }] }),
  ];
  await converge(from('debian-12'));
  await expectSettled(from('projects/debian-cloud/global/images/family/debian-12'));
  const { stderr } = await run('apply', from('debian-cloud/debian-11'));
  expect(stderr.match(/ImageRef cannot change|imageRef cannot change/g)).toHaveLength(3);
});

test('a boot disk that has a manifest of its own outlives its instance', async () => {
  const { converge, run, rest } = await manifestCli();
  const vm = instance('vm', { bootDisk: { sourceDiskRef: { external: 'boot' } } });
  await converge([disk('boot', { imageRef: debian }), vm]);
  expect(await run('delete', [disk('boot')])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('is already being used'),
  });
  expect(await run('delete', [vm])).toMatchObject({ code: 0 });
  expect((await rest('GET', `${ZONE}/disks/boot`)).status).toBe(200);
});

test('disks and subnetworks grow, and never shrink', async () => {
  const { converge, run } = await manifestCli();
  const regional = { location: 'us-central1', replicaZones: [zone, 'us-central1-b'], type: 'pd-balanced' };
  const sized = (size, ipCidrRange) => [
    disk('zonal', { size }),
    disk('regional', { ...regional, size }, { labels: { size } }),
    network('net'),
    subnetwork('sub', { ipCidrRange }),
  ];
  await converge(sized(200, '10.2.0.0/24'));
  await converge(sized(300, '10.2.0.0/20'));
  const { stderr } = await run('apply', sized(200, '10.2.0.0/24'));
  expect(stderr.match(/can only grow/g)).toHaveLength(3);
});

test('secondary ranges are replaced, and those that GKE added stay', async () => {
  const { converge, rest } = await manifestCli();
  const range = (rangeName, at) => ({ rangeName, ipCidrRange: `10.${at}.0.0/16` });
  const withRanges = (...secondaryIpRange) => [network('net'), subnetwork('sub', { secondaryIpRange, logConfig: {} })];
  const read = async () => (await rest('GET', `${PROJECT}/regions/us-central1/subnetworks/sub`)).body;
  await converge(withRanges(range('old', 5)));
  await converge(withRanges());
  await converge(withRanges(range('old', 5), range('gke-main-pods-1a2b3c4d', 6)));
  await converge(withRanges(range('new', 7)));
  expect(await read()).toMatchObject({
    secondaryIpRanges: [range('new', 7), range('gke-main-pods-1a2b3c4d', 6)],
    logConfig: { enable: true },
  });
});

test('a network is created without its default route if it asks, and is patched', async () => {
  const { converge, rest } = await manifestCli();
  await converge([network('closed', { deleteDefaultRoutesOnCreate: true }), network('open')]);
  const { items } = (await rest('GET', `${PROJECT}/global/routes`)).body;
  const routed = items
    .filter(({ destRange }) => destRange === '0.0.0.0/0')
    .map(({ network }) => network.split('/').at(-1));
  expect(routed.sort()).toEqual(['default', 'open']);
  await converge([network('open', { routingMode: 'GLOBAL', mtu: 1500, enableUlaInternalIpv6: true })]);
});

test('a project is created without its default network if it asks, and one made later is left alone', async () => {
  const { converge, rest } = await manifestCli();
  const bare = project('team-one', {}, { annotations: { 'cnrm.cloud.google.com/auto-create-network': 'false' } });
  const networks = (id) => `/compute/v1/projects/${id}/global/networks`;
  await converge([bare, project('team-two')]);
  expect((await rest('GET', `${networks('team-one')}/default`)).status).toBe(404);
  expect((await rest('GET', `${networks('team-two')}/default`)).status).toBe(200);
  await rest('POST', networks('team-one'), { name: 'default', autoCreateSubnetworks: false });
  await converge([bare]);
  expect((await rest('GET', `${networks('team-one')}/default`)).status).toBe(200);
});

test('a name prefix gives the same name at every run', async () => {
  const { converge, get } = await manifestCli();
  const objects = [
    template('web', { namePrefix: 'web-' }),
    manifestMaker('compute', 'ComputeInstance')('vm', { zone, instanceTemplateRef: { name: 'web' } }),
  ];
  await converge(objects);
  expect((await get(objects))[0].status.selfLink).toMatch(/instanceTemplates\/web-[0-9a-f]{8}$/);
});

test('specs with the live values merged in are valid, and change nothing', async () => {
  const { converge, expectSettled, get } = await manifestCli();
  const rich = {
    metadata: [{ key: 'role', value: 'web' }],
    metadataStartupScript: 'echo hi',
    serviceAccount: { scopes: ['storage-ro'] },
    guestAccelerator: [{ type: 'nvidia-tesla-t4', count: 1 }],
    scheduling: {
      onHostMaintenance: 'TERMINATE',
      nodeAffinities: [{ value: { key: 'rack', operator: 'IN', values: ['a'] } }],
    },
    networkInterface: [{ subnetworkRef: { external: 'sub' }, accessConfig: [{}] }],
  };
  const objects = [
    network('net', {}, merge),
    subnetwork('sub', {}, merge),
    disk('data', { imageRef: debian }, merge),
    instance(
      'vm',
      { ...rich, scratchDisk: [{ interface: 'NVME' }], attachedDisk: [{ sourceDiskRef: { name: 'data' } }] },
      merge,
    ),
    template('web', { ...rich, region: 'us-central1' }, merge),
    group('web', { instances: [{ name: 'vm' }] }, merge),
  ];
  await converge(objects);
  const merged = await get(objects);
  expect(merged.find(({ kind }) => kind === 'ComputeDisk').spec).toMatchObject({ type: 'pd-standard', size: 10 });
  await expectSettled(merged);
});

test('an operation that an interrupted run left going is awaited', async () => {
  const { cloud, run, get, converge } = await manifestCli({ pace: 'manual' });
  const objects = [instance('vm')];
  expect(await run('apply', objects, '--timeout', '1s')).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('timed out'),
  });
  expect((await get(objects))[0].status.conditions[0].reason).toBe('Updating');
  await cloud.advance(600);
  await converge(objects);
});
