import { setTimeout as sleep } from 'node:timers/promises';
import { operatorBench } from '../operator-bench.ts';
import type { Row } from '../row.ts';

const OBJECTS = 1000;
const WRITES = /^slipway_kubernetes_requests_total(?!.*(GET|leases))/;

export const row: Row = async () => {
  const bench = await operatorBench();
  let writesPerObject = 0;

  async function timeOperator(): Promise<number> {
    const namespace = await bench.newNamespace();
    const operator = await bench.startOperator(namespace);
    const start = performance.now();
    await bench.create(namespace, OBJECTS);
    await operator.untilReady(OBJECTS);
    const seconds = (performance.now() - start) / 1000;
    while (await operator.metric(/^slipway_queue_depth.*events/)) await sleep(100);
    writesPerObject = (await operator.metric(WRITES)) / OBJECTS;
    await operator.stop();
    return seconds;
  }

  async function timeKubectl(): Promise<number> {
    const namespace = await bench.newNamespace();
    const start = performance.now();
    await bench.create(namespace, OBJECTS);
    return (performance.now() - start) / 1000;
  }

  return [
    {
      work: 'Operator: 1,000 edge clusters, from `kubectl create` to Ready',
      beside: '`kubectl create` alone',
      unit: 's',
      goal: { atMost: 3 },
      rounds: 3,
      slipway: timeOperator,
      other: timeKubectl,
    },
    {
      work: "Operator: its writes to Kubernetes for each of those, the Event's included",
      beside: '`kubectl create`',
      unit: 'writes',
      // The finalizer, the status and the Event.
      goal: { atMost: 3 },
      rounds: 1,
      slipway: async () => writesPerObject,
      other: async () => 1,
    },
  ];
};
