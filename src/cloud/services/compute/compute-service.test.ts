import { expect, test } from 'vitest';
import { REGION, template, testCompute, vm, ZONE } from '../../../../test/support/compute-fixtures.ts';
import { ApiError } from '../../../api/api-error.ts';
import { type Field, fieldsOf, loadSchema } from '../../../api/schema.ts';
import { callMethod } from '../../../api/transport.ts';
import { computeService } from './compute-service.ts';

const schema = loadSchema('compute.beta');
const network = 'global/networks/default';
const manager = { instanceTemplate: 'global/instanceTemplates/x', targetSize: 1 };

/** The least that each collection accepts, in an order in which they can be made. */
const LEAST: Record<string, object> = {
  'global/networks': { autoCreateSubnetworks: false },
  [`${REGION}/subnetworks`]: { network, ipCidrRange: '10.0.0.0/24' },
  'global/firewalls': { allowed: [{ IPProtocol: 'tcp' }] },
  'global/routes': { destRange: '0.0.0.0/0', nextHopIp: '10.0.0.9' },
  [`${REGION}/routers`]: { network },
  [`${REGION}/addresses`]: {},
  [`${ZONE}/instances`]: vm('x'),
  'global/images': { sourceDisk: `${ZONE}/disks/x` },
  'global/instanceTemplates': template('x'),
  [`${ZONE}/instanceGroupManagers`]: manager,
  [`${REGION}/instanceGroupManagers`]: manager,
};

function hollow({ type, map, repeated }: Field) {
  const one = type === 'message' ? {} : type === 'string' ? 'junk' : type === 'bool' || 0;
  return map ? {} : repeated ? [one] : one;
}

test('no empty, null or meaningless field makes a method fail inside', async () => {
  const { cloud, post } = await testCompute();
  for (const [list, body] of Object.entries(LEAST)) await post(list, { ...body, name: 'x' });
  const faults: string[] = [];
  let calls = 0;
  for (const [name, { routes, request }] of Object.entries(schema.methods)) {
    if (!(name in computeService.handlers) || name.endsWith('.Delete')) continue;
    const { variables, body, segments, verb } = routes[0]!;
    const path = Object.fromEntries(variables.map(({ field }) => [field, 'x']));
    const at = {
      ...path,
      project: 'demo-project',
      ...(path.zone && { zone: 'us-central1-a' }),
      ...(path.region && { region: 'us-central1' }),
      networkInterface: 'nic0',
    };
    const least =
      name.endsWith('.Insert') && Object.entries(LEAST).find(([list]) => list.endsWith(`/${segments.at(-1)}`))?.[1];
    const type = fieldsOf(schema, request).find((field) => field.name === body)?.of;
    const changes = (type ? fieldsOf(schema, type) : []).flatMap((field) =>
      [hollow(field), ...(verb === 'PATCH' ? [null] : [])].map((value) => ({ [field.name]: value })),
    );
    for (const change of [{}, ...changes]) {
      const sent = { ...at, [body ?? 'unused']: { ...least, name: `n${calls++}`, ...change } };
      const error = await callMethod(cloud, `compute.beta/${name}`, sent).then(
        () => undefined,
        (thrown) => ApiError.from(thrown),
      );
      if (error?.code === 'INTERNAL') faults.push(`${name} ${JSON.stringify(change)}: ${error.message}`);
    }
  }
  expect(calls).toBeGreaterThan(1000);
  expect(faults).toEqual([]);
});
