import { createEdgeCluster } from '../edge-calls.ts';
import { callRate } from '../http-load.ts';
import { startSlipway as spawnSlipway } from '../processes.ts';
import type { Row } from '../row.ts';

type Start = () => Promise<{ url: string; close: () => Promise<void> }>;

async function timeOneTest(start: Start): Promise<number> {
  const began = performance.now();
  const { url, close } = await start();
  await callRate(url, 1, 1, () => createEdgeCluster('shop'));
  await close();
  return performance.now() - began;
}

export const row: Row = async () => {
  const { startSlipway } = await import('slipway');
  return [
    {
      work: '`startSlipway`, one create and `close`, in a process that has done so before',
      beside: 'the same with `serve --memory`',
      unit: 'ms',
      goal: { atMost: 0.25 },
      rounds: 11,
      slipway: () => timeOneTest(startSlipway),
      other: () =>
        timeOneTest(async () => {
          const server = await spawnSlipway('--memory');
          return { url: server.url, close: () => server.stop() };
        }),
    },
  ];
};
