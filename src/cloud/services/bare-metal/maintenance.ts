import type { BareMetalMaintenanceStatus } from '../../../api/generated/gkeonprem.v1.ts';
import { awaitDrain } from '../../fleet/drain.ts';
import { saveNode } from '../../fleet/nodes.ts';
import type { Context } from '../../kernel/context.ts';
import { defineAction, type Step } from '../../kernel/operations/step.ts';
import { addressSet } from './address-set.ts';
import { SECONDS } from './durations.ts';
import { allNodes, type MetalNode } from './resource-nodes.ts';
import { clusterNameOf, requireResource } from './resources.ts';

/** No pods run on a modelled node, so one that drains reports this many. */
const MODELLED_PODS = 12;

/** Moves the nodes inside the cluster's maintenance blocks on to a state, and frees the others. Says if any moved on. */
export function applyMaintenance(cloud: Context, name: string, state: 'draining' | 'drained'): boolean {
  const { maintenanceConfig } = requireResource(cloud, clusterNameOf(name));
  const inMaintenance = addressSet(maintenanceConfig?.maintenanceAddressCidrBlocks);
  let moved = false;
  for (const node of allNodes(cloud, name)) {
    if (!inMaintenance(node.address)) {
      if (node.state === 'draining' || node.state === 'drained') saveNode(cloud, { ...node, state: 'ready' });
    } else if (node.state === 'ready' || node.state === 'draining') {
      saveNode(cloud, { ...node, state });
      moved = true;
    }
  }
  return moved;
}

const drain = defineAction<{ name: string; begun?: boolean }>('bare-metal/drain', (cloud, args, operation) => {
  const inHand = args.begun ? allNodes(cloud, args.name).filter(({ state }) => state === 'draining') : [];
  const draining = awaitDrain(cloud, inHand, operation);
  if (draining) return draining;
  const moved = applyMaintenance(cloud, args.name, args.begun ? 'drained' : 'draining');
  if (args.begun || !moved) return undefined;
  args.begun = true;
  return { again: SECONDS.drain };
});

/** Takes time only where there is something to drain. */
export const drainStep = (name: string): Step => drain(0, { name });

export function maintenanceStatusOf(nodes: MetalNode[]): BareMetalMaintenanceStatus | undefined {
  const machines = (state: MetalNode['state']): { nodeIp: string }[] =>
    nodes.filter((node) => node.state === state).map(({ address }) => ({ nodeIp: address }));
  const drainingMachines = machines('draining').map((machine) => ({ ...machine, podCount: MODELLED_PODS }));
  const drainedMachines = machines('drained');
  if (!drainingMachines.length && !drainedMachines.length) return undefined;
  return { machineDrainStatus: { drainingMachines, drainedMachines } };
}
