import { startEstate } from '../estate.ts';
import type { Row } from '../row.ts';

/** Besides the estate there are its key ring, the project and the default network. */
async function timer(count: number): Promise<() => Promise<number>> {
  const estate = await startEstate(count);
  return () => estate.time(`Exported ${count + 3}.`, 'export');
}

export const row: Row = async () => [
  {
    work: '`export` of a project with 10,000 resources',
    beside: 'one with 1,000',
    unit: 'ms',
    goal: { atMost: 12 },
    rounds: 3,
    slipway: await timer(10_000),
    other: await timer(1000),
  },
];
