import { builtInBareMetal } from './bare-metal-world.ts';
import { builtInEdge } from './edge-world.ts';
import { builtInGke } from './gke-world.ts';
import type { World } from './world.ts';

export const DEMO_PROJECT = { id: 'demo-project', number: '123456789012' };

export function builtInWorld(): Omit<World, 'projects'> {
  return {
    edge: builtInEdge(),
    gke: builtInGke(),
    bareMetal: builtInBareMetal(),
  };
}
