import type { FleetKind, Health, Summary } from '../../api/console-views.ts';
import { nodesOfCluster } from '../fleet/nodes.ts';
import type { Context } from '../kernel/context.ts';
import { injectedFaults, isDown } from '../kernel/faults/fault.ts';
import { keyOf } from '../kernel/store/collection.ts';
import { ADMIN_CLUSTER, USER_CLUSTER } from '../services/bare-metal/resources.ts';
import { bareMetalSource } from './bare-metal-source.ts';
import { edgeSource } from './edge-source.ts';
import type { FleetSource } from './fleet-source.ts';
import { gkeSource } from './gke-source.ts';
import { instanceGroupSource } from './instance-group-source.ts';

export const SOURCES: Record<FleetKind, FleetSource> = {
  gke: gkeSource,
  edge: edgeSource,
  'bare-metal': bareMetalSource(USER_CLUSTER),
  'bare-metal-admin': bareMetalSource(ADMIN_CLUSTER),
  'instance-group': instanceGroupSource,
};

export const FLEET_KINDS = Object.keys(SOURCES) as FleetKind[];

/** GKE's and Edge Container's own status says nothing of a dead machine. */
function hasNodeDown(cloud: Context, kind: FleetKind, name: string): boolean {
  if (!cloud.store.count(injectedFaults, 'MACHINE:')) return false;
  return nodesOfCluster(cloud, keyOf(SOURCES[kind].collection, name)).some(
    ({ down, machine }) => down || (machine && isDown(cloud, 'MACHINE', machine)),
  );
}

function healthOf(status: string): Health {
  if (/ERROR|DEGRADED|DISCONNECTED|DOWN/.test(status)) return 'unhealthy';
  return ['RUNNING', 'STABLE', 'UNMANAGED'].includes(status) ? 'healthy' : 'changing';
}

export function summarize(cloud: Context, kind: FleetKind, name: string): Summary | undefined {
  const facts = SOURCES[kind].summarize(cloud, name);
  if (!facts) return undefined;
  const status = healthOf(facts.status) !== 'unhealthy' && hasNodeDown(cloud, kind, name) ? 'NODE_DOWN' : facts.status;
  return { kind, name, ...facts, status, health: healthOf(status) };
}
