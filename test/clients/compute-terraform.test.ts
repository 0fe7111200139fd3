import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { testCompute, ZONE } from '../support/compute-fixtures.ts';
import { realClients } from '../support/real-clients.ts';

test('Terraform creates, changes and destroys a network and its machines, with an empty plan after each apply', async () => {
  const { url, get, names } = await testCompute();
  const client = await realClients({ 'main.tf': readFileSync(new URL('compute.tf', import.meta.url), 'utf8') }).pointAt(
    url,
  );
  await client('terraform', 'init');

  expect(await client('terraform', 'apply', '-auto-approve')).toContain('15 added');
  await client('terraform', 'plan', '-detailed-exitcode');

  expect(await client('terraform', 'apply', '-auto-approve', '-var=changed=true')).toContain(
    '0 added, 9 changed, 0 destroyed',
  );
  await client('terraform', 'plan', '-detailed-exitcode', '-var=changed=true');
  expect(await get(`${ZONE}/instances/bastion`)).toMatchObject({
    status: 'RUNNING',
    machineType: expect.stringMatching(/e2-medium$/),
  });

  expect(await client('terraform', 'destroy', '-auto-approve', '-var=changed=true')).toContain('15 destroyed');
  expect([await names('global/networks'), await names(`${ZONE}/disks`)]).toEqual([['default'], []]);
});
