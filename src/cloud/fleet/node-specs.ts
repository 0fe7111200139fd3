import type { NodeShape, NodeSpec, Taint } from '../kernel/cluster-source.ts';
import type { Node } from './nodes.ts';

export const GIB = 2 ** 30;

const CONTROL_PLANE_ROLE = 'node-role.kubernetes.io/control-plane';
export const CONTROL_PLANE_LABELS = { [CONTROL_PLANE_ROLE]: '' };
export const CONTROL_PLANE_TAINT: Taint = { key: CONTROL_PLANE_ROLE, effect: 'NoSchedule' };

const EFFECTS: Record<string, string> = { PREFER_NO_SCHEDULE: 'PreferNoSchedule', NO_EXECUTE: 'NoExecute' };

const SERVICE: Record<Node['state'], NodeSpec['service'] | undefined> = {
  provisioning: undefined,
  ready: 'open',
  cordoned: 'cordoned',
  draining: 'draining',
  drained: 'draining',
  upgrading: 'draining',
};

export const toTaints = (taints: { key?: string; value?: string; effect?: string }[] = []): Taint[] =>
  taints.map(({ key = '', value, effect = '' }) => ({ key, value, effect: EFFECTS[effect] ?? 'NoSchedule' }));

export const platformLabels = (architecture = 'amd64'): Record<string, string> => ({
  'kubernetes.io/os': 'linux',
  'kubernetes.io/arch': architecture,
});

/** The APIs say nothing of a physical machine's size, so all are alike. */
export function physicalShape(labels: NodeShape['labels'], taints: Taint[], pods: number): NodeShape {
  const capacity = { cpu: 32, memory: 128 * GIB, 'ephemeral-storage': 500 * GIB, pods };
  return { labels: { ...labels, ...platformLabels() }, taints, capacity, allocatable: capacity };
}

/** Nothing for a node that has yet to join its cluster. */
export function specOf(node: Node, shape: NodeShape, particulars?: Partial<NodeSpec>): NodeSpec[] {
  const { id, version, address, podRange, down, state } = node;
  const service = SERVICE[state];
  const labels = { ...shape.labels, 'kubernetes.io/hostname': id };
  return service
    ? [{ ...shape, labels, id, version, address, podRange, reachable: !down, service, ...particulars }]
    : [];
}
