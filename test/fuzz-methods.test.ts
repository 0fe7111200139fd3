import fc from 'fast-check';
import { expect, test } from 'vitest';
import { setPath } from '../src/api/json.ts';
import { fieldsOf, listApis, loadSchema } from '../src/api/schema.ts';
import { callMethod } from '../src/api/transport.ts';
import { adminBody, clusterBody as metalBody, poolBody } from './support/bare-metal-fixtures.ts';
import { clusterBody, PARENT, ZONE } from './support/edge-fixtures.ts';
import { testCloud } from './support/test-cloud.ts';

const CALLS_PER_METHOD = Number(process.env.FUZZ_CALLS ?? 12);
const SEED = Number(process.env.FUZZ_SEED ?? 1);

const COMPUTE = { project: 'demo-project', zone: 'us-central1-a', region: 'us-central1' };
const MACHINE = {
  machineType: 'e2-small',
  disks: [{ boot: true, initializeParams: { sourceImage: 'projects/debian-cloud/global/images/family/debian-12' } }],
  networkInterfaces: [{}],
};

/** A valid message of each type, by service, so that a mutation gets past the first check. All are called `one`. */
const VALID = {
  edgecontainer: {
    Cluster: clusterBody({ releaseChannel: 'NONE' }),
    NodePool: { nodeLocation: ZONE, nodeCount: 1 },
    VpnConnection: { cluster: 'one' },
  },
  container: { Cluster: { name: 'one', initialNodeCount: 1 }, NodePool: { name: 'one', initialNodeCount: 1 } },
  gkeonprem: { BareMetalAdminCluster: adminBody(), BareMetalCluster: metalBody(), BareMetalNodePool: poolBody() },
  cloudkms: { KeyRing: {}, CryptoKey: { purpose: 'ENCRYPT_DECRYPT' } },
  gkehub: { Membership: {} },
  iam: { ServiceAccount: {} },
  compute: {
    Network: { name: 'one', autoCreateSubnetworks: false },
    Subnetwork: { name: 'one', network: 'global/networks/one', ipCidrRange: '10.9.0.0/24' },
    InstanceTemplate: { name: 'one', properties: MACHINE },
    Instance: { ...MACHINE, name: 'one', machineType: 'zones/us-central1-a/machineTypes/e2-small' },
    InstanceGroup: { name: 'one' },
    InstanceGroupManager: { name: 'one', instanceTemplate: 'global/instanceTemplates/one', targetSize: 1 },
    Disk: { name: 'one', sizeGb: '10' },
    Firewall: { name: 'one', network: 'global/networks/one', allowed: [{ IPProtocol: 'tcp' }] },
    Router: { name: 'one', network: 'global/networks/one' },
    Address: { name: 'one' },
  },
};

const IDS = {
  projects: 'demo-project',
  locations: 'us-central1',
  zones: 'us-central1-a',
  regions: 'us-central1',
  cryptoKeyVersions: '1',
  serviceAccounts: 'one-robot@demo-project.iam.gserviceaccount.com',
};

const TEXTS = [
  '',
  'one',
  'default',
  '-',
  '*',
  '/',
  'a/b',
  '__proto__',
  'constructor',
  '0',
  '-1',
  'é ',
  'x'.repeat(300),
  '10.0.0.0/8',
  '10.9.0.7',
  '/14',
  '::/0',
  '1.35',
  '1.13.0',
  'latest',
  'us-central1-b',
  'e2-medium',
  'FREQ=DAILY',
  '03:00',
  '(',
  'name',
  'projects/',
  `${PARENT}/clusters/one`,
  'global/networks/one',
  'zones/us-central1-a/instances/one',
];
const SCALARS = {
  bool: fc.boolean(),
  double: fc.constantFrom(0, -1, 0.5, 1e308),
  int32: fc.constantFrom(0, -1, 1, 3, 2 ** 31 - 1),
  uint32: fc.constantFrom(0, 1, 2 ** 32 - 1),
  int64: fc.constantFrom('0', '-1', '1', '20', '9223372036854775807'),
  uint64: fc.constantFrom('0', '1', '18446744073709551615'),
  timestamp: fc.constantFrom('0001-01-01T00:00:00Z', '2030-01-01T00:00:00Z', '9999-12-31T23:59:59Z'),
  duration: fc.constantFrom('0s', '-5s', '0.001s', '86400s', '315576000000s'),
  bytes: fc.constantFrom('', 'AAAA'),
};

/** Changes one field somewhere in a message, making the messages on the way to it. */
function mutate(schema, type, message, pick, depth = 0) {
  const fields = fieldsOf(schema, type).filter(({ outputOnly, type: kind }) => !outputOnly && kind !== 'any');
  if (!fields.length) return message;
  const nested = fields.filter((field) => field.type === 'message' && message[field.name]);
  const field = pick(fc.constantFrom, ...(nested.length && pick(fc.boolean) ? nested : fields));
  const current = field.repeated ? message[field.name]?.[0] : field.map ? undefined : message[field.name];
  let value;
  if (field.type === 'message')
    value = depth < 6 && pick(() => fc.nat(5)) ? mutate(schema, field.of, current ?? {}, pick, depth + 1) : {};
  else if (field.type === 'enum') value = pick(() => fc.constantFrom(...Object.keys(schema.enums[field.of])));
  else value = pick(() => SCALARS[field.type] ?? fc.constantFrom(...TEXTS));
  const whole = field.repeated
    ? [value, value].slice(pick(() => fc.nat(1)))
    : field.map
      ? { [pick(() => fc.constantFrom(...TEXTS))]: value }
      : value;
  return { ...message, [field.name]: whole };
}

/** A request that names the resources called `one`, and holds valid bodies called `id`. */
function validRequest(schema, method, id) {
  const service = schema.id.split('.')[0];
  const request = {};
  for (const { name, of } of fieldsOf(schema, method.request)) {
    const body = VALID[service]?.[of];
    if (body) request[name] = { ...structuredClone(body), ...(body.name && { name: id }) };
    else if (name.endsWith('Id') && !/^(project|request)/.test(name) && service !== 'container')
      request[name] = service === 'iam' ? `${id}-robot` : id;
  }
  const [{ segments = [], variables = [] } = {}] = method.routes;
  const path = segments.map((segment, at) => (segment.startsWith('*') ? (IDS[segments[at - 1]] ?? 'one') : segment));
  for (const { field, start, end } of variables)
    setPath(request, field, COMPUTE[field] ?? path.slice(start, end).join('/'));
  return request;
}

const isCreate = (name) => /\.(Create|Insert)/.test(name);

test.each(
  listApis()
    .filter(({ id }) => !/^(slipway|container\.v1$|compute\.v1$)/.test(id))
    .map(({ id }) => id),
)(
  'no method of %s meets a fault of its own, whatever its request holds',
  async (api) => {
    const schema = loadSchema(api);
    const faults = new Map();
    let current;
    const cloud = testCloud({
      onFault: (fault) =>
        faults.set(fault.message, `${fault.stack.split('\n', 3).join('\n')}\n${JSON.stringify(current)}`),
    });
    const send = (name, request) =>
      callMethod(cloud, `${api}/${name}`, (current = [name, request])[1]).then(
        () => 'OK',
        ({ code }) => code,
      );
    const methods = Object.entries(schema.methods);

    // Three rounds, as some resources stand on others.
    for (const [name, method] of [...methods, ...methods, ...methods])
      if (isCreate(name)) await send(name, validRequest(schema, method, 'one'));
    const snapshot = await cloud.saveSnapshot();

    let accepted = 0;
    for (const [index, [name, method]] of methods.entries()) {
      if (/Wait/.test(name) || (await send(name, validRequest(schema, method, 'two'))) === 'UNIMPLEMENTED') continue;
      for (const [run, generate] of fc
        .sample(fc.gen(), { seed: SEED * 10_000 + index, numRuns: CALLS_PER_METHOD })
        .entries()) {
        let request = validRequest(schema, method, isCreate(name) ? `new-${run}` : 'one');
        for (let left = generate(fc.integer, { min: 1, max: 3 }); left > 0; left--)
          request = mutate(schema, method.request, request, generate);
        if ((await send(name, request)) === 'OK') accepted++;
      }
      if (/\.(Get|List|Aggregated)/.test(name)) continue;
      await cloud.advance(3 * 86_400);
      await cloud.replaceWith(snapshot);
    }
    expect([...faults.values()]).toEqual([]);
    expect(accepted).toBeGreaterThan(0);
  },
  300_000,
);
