import type {
  BareMetalCluster,
  BareMetalNodePool,
  BareMetalNodePoolConfig,
} from '../../../api/generated/gkeonprem.v1.ts';

/** One of the lists of machines that a cluster or a pool holds. */
export interface MachineGroup {
  purpose: 'control-plane' | 'load-balancer' | 'workers';
  /** Where its configuration is in the resource. */
  field: string;
  config: BareMetalNodePoolConfig;
}

export function controlPlaneConfig({ controlPlane }: BareMetalCluster): BareMetalNodePoolConfig | undefined {
  return controlPlane?.controlPlaneNodePoolConfig?.nodePoolConfig;
}

/** The control plane comes first. */
export function machineGroups(resource: BareMetalCluster & BareMetalNodePool): MachineGroup[] {
  const groups: MachineGroup[] = [];
  function add(purpose: MachineGroup['purpose'], field: string, config: BareMetalNodePoolConfig | undefined): void {
    if (config) groups.push({ purpose, field, config });
  }
  add('control-plane', 'controlPlane.controlPlaneNodePoolConfig.nodePoolConfig', controlPlaneConfig(resource));
  for (const kind of ['metalLbConfig', 'bgpLbConfig'] as const) {
    const config = resource.loadBalancer?.[kind]?.loadBalancerNodePoolConfig?.nodePoolConfig;
    add('load-balancer', `loadBalancer.${kind}.loadBalancerNodePoolConfig.nodePoolConfig`, config);
  }
  add('workers', 'nodePoolConfig', resource.nodePoolConfig);
  return groups;
}

export function addressesOf(config: BareMetalNodePoolConfig | undefined): string[] {
  return config?.nodeConfigs?.map(({ nodeIp = '' }) => nodeIp) ?? [];
}

/** The address of each machine that a resource lists, once. */
export function machinesOf(resource: BareMetalCluster & BareMetalNodePool): string[] {
  return [...new Set(machineGroups(resource).flatMap(({ config }) => addressesOf(config)))];
}
