import { ClusterManagerClient } from '@google-cloud/container';
import { apply, plan, type Slipway, startSlipway } from 'slipway';
import { test as base, expect } from 'vitest';
import { shop } from './shop.js';

// Each test gets a cloud of its own.
const test = base.extend<{ slipway: Slipway }>({
  slipway: async ({}, use) => {
    const slipway = await startSlipway();
    await use(slipway);
    await slipway.close();
  },
});

test('one more till changes only the pool', async ({ slipway }) => {
  await apply(shop('leeds', 2), { target: slipway });
  expect(await plan(shop('leeds', 3), { target: slipway })).toMatchObject([
    { action: 'none' },
    { action: 'update', changes: [{ path: 'spec.nodeCount', before: 2, after: 3 }] },
  ]);
});

test('a shop cannot have more tills than its zone has machines', async ({ slipway }) => {
  await expect(apply(shop('leeds', 13), { target: slipway })).rejects.toThrow(/leeds-tills: .*machines/);
});

test("Google's own client makes a GKE cluster", async ({ slipway }) => {
  const client = new ClusterManagerClient(slipway.clientOptions);
  const parent = `projects/${slipway.project}/locations/us-central1-a`;
  await client.createCluster({ parent, cluster: { name: 'head-office', initialNodeCount: 1 } });
  const [cluster] = await client.getCluster({ name: `${parent}/clusters/head-office` });
  expect(cluster.status).toBe('RUNNING');
});

test('twenty clouds at once each have only their own shop', async ({ onTestFinished }) => {
  const clouds = await Promise.all(Array.from({ length: 20 }, () => startSlipway()));
  for (const { close } of clouds) onTestFinished(close);
  // Each takes every machine of the zone, so no two would fit in one cloud.
  await Promise.all(clouds.map((target, at) => apply(shop(`shop-${at}`, 12), { target })));

  for (const [at, { url }] of clouds.entries()) {
    const reply = await fetch(`${url}/edgecontainer/v1/projects/demo-project/locations/us-central1/clusters`);
    expect(await reply.json()).toMatchObject({ clusters: [{ name: expect.stringMatching(`/shop-${at}$`) }] });
  }
}, 60_000);
