import { GKE_CLUSTERS, rest } from '../gke-calls.ts';
import { scratchFolder, startSlipway } from '../processes.ts';
import type { Row } from '../row.ts';

const COMPUTE = '/compute/v1/projects/demo-project';

async function countInstances(url: string): Promise<number> {
  let [count, token] = [0, ''];
  do {
    const page = await rest<{ items: unknown[]; nextPageToken?: string }>(
      `${url}${COMPUTE}/zones/us-central1-a/instances?pageToken=${token}`,
      'GET',
    );
    count += page.items.length;
    token = page.nextPageToken ?? '';
  } while (token);
  return count;
}

/** Seconds to create a pool, list its instances and upgrade it a node at a time. */
async function timePool(size: number): Promise<number> {
  const server = await startSlipway('--data', scratchFolder());
  const { url } = server;
  const ipAllocationPolicy = { createSubnetwork: true, nodeIpv4CidrBlock: '/18', clusterIpv4CidrBlock: '/11' };
  await rest(url + GKE_CLUSTERS, 'POST', {
    cluster: { name: 'shop', ipAllocationPolicy, nodePools: [{ name: 'empty' }] },
  });
  await rest(`${url}${COMPUTE}/zones/us-central1-a/instances`, 'GET');
  const pools = `${url}${GKE_CLUSTERS}/shop/nodePools`;

  const start = performance.now();
  await rest(pools, 'POST', { nodePool: { name: 'large', version: '1.34', initialNodeCount: size } });
  const listed = await countInstances(url);
  await rest(`${pools}/large`, 'PUT', { nodeVersion: '-' });
  const seconds = (performance.now() - start) / 1000;

  await server.stop();
  if (listed !== size) throw new Error(`Compute listed ${listed} instances of ${size}`);
  return seconds;
}

export const row: Row = async () => [
  {
    work: 'A pool of 5,000 nodes: create, list through Compute, upgrade',
    beside: 'one of 500',
    unit: 's',
    goal: { atMost: 12 },
    rounds: 3,
    slipway: () => timePool(5000),
    other: () => timePool(500),
  },
];
