import { createRealCluster } from '../gke-cluster.ts';
import type { Row } from '../row.ts';

export const row: Row = async () => {
  const shared = { beside: '100 nodes', goal: { atMost: 12 }, rounds: 1 };
  /** Read at the end of the latest timed run of each size. */
  const memory = new Map<number, number>();
  async function time(nodes: number): Promise<number> {
    const figures = await createRealCluster(nodes);
    memory.set(nodes, figures.memory);
    return figures.seconds;
  }
  return [
    {
      ...shared,
      work: 'A real cluster of 1,000 nodes, create to ready nodes',
      unit: 's',
      slipway: () => time(1000),
      other: () => time(100),
    },
    {
      ...shared,
      work: 'Its memory, Slipway and the control plane together',
      unit: 'MiB',
      slipway: async () => memory.get(1000)!,
      other: async () => memory.get(100)!,
    },
  ];
};
