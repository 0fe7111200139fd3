import { readdirSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { realClients } from '../support/real-clients.ts';
import { testServer } from '../support/test-cloud.ts';

const EXAMPLE = new URL('../../examples/terraform-gke/', import.meta.url);

test('the Terraform example applies, plans empty, changes in place and destroys', async () => {
  const { url, rest } = await testServer();
  const names = readdirSync(EXAMPLE).filter((name) => name.endsWith('.tf'));
  const files = Object.fromEntries(names.map((name) => [name, readFileSync(new URL(name, EXAMPLE), 'utf8')]));
  const client = await realClients(files).pointAt(url);
  async function machineTypes() {
    const { body } = await rest('GET', '/compute/v1/projects/demo-project/zones/europe-west4-a/instances');
    return (body.items ?? []).map(({ machineType }) => machineType.split('/').at(-1));
  }
  await client('terraform', 'init');

  expect(await client('terraform', 'apply', '-auto-approve')).toContain('12 added');
  await client('terraform', 'plan', '-detailed-exitcode');
  expect(await machineTypes()).toEqual(['n2-standard-8', 'e2-standard-4', 'e2-standard-4']);

  const changes = ['-var=web_machine_type=n2-standard-4', '-var=admin_networks={vpn="198.51.100.0/24"}'];
  expect(await client('terraform', 'apply', '-auto-approve', ...changes)).toContain('0 added, 2 changed, 0 destroyed');
  await client('terraform', 'plan', '-detailed-exitcode', ...changes);
  expect(await machineTypes()).toEqual(['n2-standard-8', 'n2-standard-4', 'n2-standard-4']);

  expect(await client('terraform', 'destroy', '-auto-approve')).toContain('12 destroyed');
  expect(await machineTypes()).toEqual([]);
});
