import type { BareMetalNodePoolConfig } from '../../../api/generated/gkeonprem.v1.ts';
import type { Resource } from './resources.ts';

export const maxPodsOf = ({ nodeConfig }: Resource): number => Number(nodeConfig?.maxPodsPerNode ?? 110);

function fillPool(config: BareMetalNodePoolConfig | undefined): void {
  if (!config) return;
  config.operatingSystem ??= 'LINUX';
  config.kubeletConfig &&= { registryPullQps: 5, registryBurst: 10, ...config.kubeletConfig };
}

/**
 * A copy with the defaults written out. Terraform reads any other addition as drift that it can never remove, so no
 * block is added, and the pools of the control plane and of BGP stay as they were given.
 */
export function withDefaults(given: Resource): Resource {
  const resource = structuredClone(given);
  const { networkConfig, loadBalancer } = resource;
  fillPool(resource.nodePoolConfig);
  fillPool(loadBalancer?.metalLbConfig?.loadBalancerNodePoolConfig?.nodePoolConfig);
  if (resource.nodeAccessConfig) resource.nodeAccessConfig.loginUser ??= 'root';
  if (resource.nodeConfig) resource.nodeConfig.maxPodsPerNode = String(maxPodsOf(resource));
  if (resource.binaryAuthorization) resource.binaryAuthorization.evaluationMode ??= 'DISABLED';
  if (networkConfig && (loadBalancer?.bgpLbConfig ?? networkConfig.multipleNetworkInterfacesConfig?.enabled))
    networkConfig.advancedNetworking = true;
  return resource;
}
