import type { NodeConfig } from '../../../../api/generated/container.v1beta1.ts';
import { shortName } from '../../../../api/resource-name.ts';
import { GIB, platformLabels, toTaints } from '../../../fleet/node-specs.ts';
import type { NodeShape } from '../../../kernel/cluster-source.ts';
import { findMachineShape } from '../../compute/catalogue/machine-types.ts';
import { regionOf } from '../../compute/for-clusters.ts';
import type { StoredPool } from '../stored.ts';

const MIB = 2 ** 20;
const EVICTION_MARGIN = 100 * MIB;
const SHARED_CORE_RESERVE = 1.06;

/** What GKE keeps for the system: this share of each successive amount. */
type Tiers = [amount: number, share: number][];
// biome-ignore format: a table
const CPU_TIERS: Tiers = [[1, 0.06], [1, 0.01], [2, 0.005], [Infinity, 0.0025]];
// biome-ignore format: a table
const MEMORY_TIERS: Tiers = [[4 * GIB, 0.25], [4 * GIB, 0.2], [8 * GIB, 0.1], [112 * GIB, 0.06], [Infinity, 0.02]];

function reserved(total: number, [tier, ...rest]: Tiers): number {
  return tier && total > 0 ? Math.min(total, tier[0]) * tier[1] + reserved(total - tier[0], rest) : 0;
}

/** A type that the catalogue lacks is sized by its name, as a standard one. */
function sizeOfType(type: string): {
  guestCpus: number;
  memoryMb: number;
  isSharedCpu?: boolean;
  architecture?: string;
} {
  const guestCpus = Number(/-(\d+)(?:-|$)/.exec(type)?.[1] ?? 8);
  return findMachineShape(type) ?? { guestCpus, memoryMb: guestCpus * 4096 };
}

/** What Kubernetes sees of a node that a pool makes from this configuration. */
export function nodeShape({ name, settings }: StoredPool, config: NodeConfig, zone: string): NodeShape {
  const { machineType = '', diskSizeGb = 100, accelerators: [accelerator] = [], spot, preemptible } = config;
  const { guestCpus: cpu, memoryMb, isSharedCpu, architecture } = sizeOfType(machineType);
  const memory = memoryMb * MIB;
  const isArm = architecture === 'ARM64';
  const capacity = {
    cpu,
    memory,
    'ephemeral-storage': diskSizeGb * GIB,
    pods: Number(settings.maxPodsConstraint?.maxPodsPerNode ?? 110),
    ...(accelerator && { 'nvidia.com/gpu': Number(accelerator.acceleratorCount ?? 1) }),
  };
  return {
    labels: {
      ...config.labels,
      ...platformLabels(isArm ? 'arm64' : undefined),
      'cloud.google.com/gke-nodepool': shortName(name),
      'cloud.google.com/machine-family': machineType.split('-')[0]!,
      'node.kubernetes.io/instance-type': machineType,
      'topology.kubernetes.io/region': regionOf(zone),
      'topology.kubernetes.io/zone': zone,
      ...(spot && { 'cloud.google.com/gke-spot': 'true' }),
      ...(preemptible && { 'cloud.google.com/gke-preemptible': 'true' }),
      ...(accelerator?.acceleratorType && { 'cloud.google.com/gke-accelerator': accelerator.acceleratorType }),
    },
    taints: toTaints(config.taints),
    capacity,
    allocatable: {
      ...capacity,
      cpu: cpu - (isSharedCpu && cpu > 1 ? SHARED_CORE_RESERVE : reserved(cpu, CPU_TIERS)),
      memory: Math.floor((memory - reserved(memory, MEMORY_TIERS) - EVICTION_MARGIN) / MIB) * MIB,
    },
  };
}
