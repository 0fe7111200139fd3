import { startEstate } from '../estate.ts';
import type { Row } from '../row.ts';

async function timer(count: number): Promise<() => Promise<number>> {
  const estate = await startEstate(count);
  return () => estate.time(`Plan: ${count} to update`, 'plan', '--rehearse', '-f', estate.relabelled);
}

export const row: Row = async () => [
  {
    work: '`plan --rehearse` of a change to each of 10,000 resources',
    beside: 'the same for 1,000',
    unit: 'ms',
    goal: { atMost: 12 },
    rounds: 1,
    slipway: await timer(10_000),
    other: await timer(1000),
  },
];
