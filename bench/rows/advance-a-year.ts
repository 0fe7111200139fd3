import { controlsOf } from '../../src/app/controls.ts';
import { httpTransport } from '../../src/api/http-transport.ts';
import { createEdgeCluster } from '../edge-calls.ts';
import { callRate } from '../http-load.ts';
import { startSlipway } from '../processes.ts';
import type { Row } from '../row.ts';

const RELEASES = ['1.13.0', '1.14.0', '1.15.0', '1.16.0'];

/** Milliseconds to live through four releases, with so many days after each. Every cluster upgrades in its weekly window. */
async function timeReleases(clusters: number, days: number): Promise<number> {
  const server = await startSlipway('--memory', '--pace', 'manual');
  let made = 0;
  await callRate(server.url, clusters, 32, () => createEdgeCluster(`shop-${made++}`));
  const transport = await httpTransport(server.url);
  const { advanceClock, publishRelease } = controlsOf(transport);
  await advanceClock('1d');
  const start = performance.now();
  for (const version of RELEASES) {
    await publishRelease({ product: 'edge', version });
    await advanceClock(`${days}d`);
  }
  const elapsed = performance.now() - start;
  const { clustersBehind } = await publishRelease({ product: 'edge', version: RELEASES.at(-1)! });
  transport.close();
  await server.stop();
  if (clustersBehind) throw new Error(`${clustersBehind} clusters did not upgrade`);
  return elapsed;
}

export const row: Row = async () => [
  {
    work: 'Advance a year with 4 releases, over 1,000 edge clusters',
    beside: 'the same over 100',
    unit: 'ms',
    goal: { atMost: 12 },
    rounds: 3,
    slipway: () => timeReleases(1000, 91),
    other: () => timeReleases(100, 91),
  },
  {
    work: 'Advance ten years with the same 4 releases, over 1,000',
    beside: 'one year',
    unit: 'ms',
    goal: { atMost: 1.5 },
    rounds: 3,
    slipway: () => timeReleases(1000, 910),
    other: () => timeReleases(1000, 91),
  },
];
