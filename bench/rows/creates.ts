import { createEdgeCluster } from '../edge-calls.ts';
import { callRate } from '../http-load.ts';
import { scratchFolder, startScript, startSlipway } from '../processes.ts';
import type { Row } from '../row.ts';

const [CREATES, AT_ONCE] = [3000, 32];

export const row: Row = async () => {
  const slipway = await startSlipway('--data', scratchFolder());
  const bare = await startScript(new URL('../bare-create-server.ts', import.meta.url), scratchFolder());
  let made = 0;
  const rateOf = (url: string): Promise<number> =>
    callRate(url, CREATES, AT_ONCE, () => createEdgeCluster(`shop-${made++}`));
  return [
    {
      work: `Validated, durable creates of edge clusters, ${AT_ONCE} at once`,
      beside: 'a bare server that parses and group-commits',
      unit: 'per s',
      goal: { atLeast: 0.3 },
      rounds: 7,
      slipway: () => rateOf(slipway.url),
      other: () => rateOf(bare.url),
    },
  ];
};
