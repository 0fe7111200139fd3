import type { FleetKind, Health, Summary } from '../../api/console-views.ts';
import type { Context } from '../kernel/context.ts';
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

function healthOf(status: string): Health {
  if (/ERROR|DEGRADED|DISCONNECTED/.test(status)) return 'unhealthy';
  return ['RUNNING', 'STABLE', 'UNMANAGED'].includes(status) ? 'healthy' : 'changing';
}

export function summarize(cloud: Context, kind: FleetKind, name: string): Summary | undefined {
  const facts = SOURCES[kind].summarize(cloud, name);
  return facts && { kind, name, ...facts, health: healthOf(facts.status) };
}
