import type { EdgeContainerCluster, EdgeContainerNodePool } from 'slipway';

/** One shop's infrastructure, as plain objects. A wrong field does not compile. */
export function shop(name: string, tills: number): [EdgeContainerCluster, EdgeContainerNodePool] {
  return [
    {
      apiVersion: 'edgecontainer.cnrm.cloud.google.com/v1beta1',
      kind: 'EdgeContainerCluster',
      metadata: { name },
      spec: {
        location: 'us-central1',
        fleet: { projectRef: { external: 'projects/123456789012' } },
        authorization: { adminUsers: { usernameRef: { external: 'platform@example.com' } } },
        networking: { clusterIpv4CidrBlocks: ['10.32.0.0/16'], servicesIpv4CidrBlocks: ['10.33.0.0/16'] },
      },
    },
    {
      apiVersion: 'edgecontainer.cnrm.cloud.google.com/v1beta1',
      kind: 'EdgeContainerNodePool',
      metadata: { name: `${name}-tills` },
      spec: {
        clusterRef: { name },
        location: 'us-central1',
        nodeLocation: 'us-central1-edge-customer-a',
        nodeCount: tills,
      },
    },
  ];
}
