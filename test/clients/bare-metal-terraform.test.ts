import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { PARENT, V36 } from '../support/bare-metal-fixtures.ts';
import { realClients } from '../support/real-clients.ts';
import { testServer } from '../support/test-cloud.ts';

test('Terraform creates, upgrades and destroys a cluster with each kind of load balancer, and never sees drift', async () => {
  const { url, rest } = await testServer();
  const clients = realClients({ 'main.tf': readFileSync(new URL('bare-metal.tf', import.meta.url), 'utf8') });
  await clients.exec('terraform', 'init');
  const client = await clients.pointAt(url);
  const clusters = async () => (await rest('GET', `/gkeonprem/v1/${PARENT}/bareMetalClusters`)).body.bareMetalClusters;

  for (const flags of [[], [`-var=release=${V36}`]]) {
    await client('terraform', 'apply', '-auto-approve', ...flags);
    await client('terraform', 'plan', '-detailed-exitcode', ...flags);
  }
  expect(await clusters()).toMatchObject(Array(3).fill({ state: 'RUNNING', status: { version: V36 } }));
  await client('terraform', 'destroy', '-auto-approve');
  expect(await clusters()).toBeUndefined();
});
