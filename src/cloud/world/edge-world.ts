import type { z } from 'zod';
import type { edgeSchema } from './edge-schema.ts';

type EdgeWorld = Required<z.output<typeof edgeSchema>>;
export type EdgeZone = EdgeWorld['zones'][number];

function zone(name: string, machinePrefix: string, loadBalancerPool: string): EdgeZone {
  const machines = Array.from({ length: 12 }, (_, at) => ({
    name: `${machinePrefix}-${String(at + 1).padStart(2, '0')}`,
  }));
  return { name, loadBalancerPools: [loadBalancerPool], machines };
}

export function builtInEdge(): EdgeWorld {
  return {
    versions: ['1.7.1', '1.10.0', '1.11.0', '1.12.0', '1.13.0'],
    defaultVersion: null,
    zones: [
      zone('us-central1-edge-customer-a', 'customer-a', '10.200.0.0/24'),
      // Google's samples for this zone ask for machines with the filter `machine-name`.
      zone('us-central1-edge-example-edgesite', 'machine-name', '10.100.0.0/24'),
    ],
  };
}
