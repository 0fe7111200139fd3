import type { Cluster, NodePool } from '../../src/api/generated/edgecontainer.v1.ts';
import type { CloudOptions } from '../../src/cloud/kernel/start-kernel.ts';
import { testCloud } from './test-cloud.ts';

export const PARENT = 'projects/demo-project/locations/us-central1';
export const ZONE = 'us-central1-edge-customer-a';

export const clusterBody = (settings: Cluster = {}): Cluster => ({
  fleet: { project: 'projects/123456789012' },
  authorization: { adminUsers: { username: 'admin@example.com' } },
  networking: { clusterIpv4CidrBlocks: ['10.0.0.0/16'], servicesIpv4CidrBlocks: ['10.1.0.0/16'] },
  ...settings,
});

export const weekly = (recurrence = 'FREQ=WEEKLY;BYDAY=SA', endTime = '2023-01-01T17:00:00Z') => ({
  recurringWindow: { window: { startTime: '2023-01-01T08:00:00Z', endTime }, recurrence },
});

/** A cloud, with short ways to call Edge Container about clusters and pools named by their ids. */
export function edgeCloud(options?: CloudOptions) {
  const cloud = testCloud(options);
  const call: typeof cloud.call = (method, request) => cloud.call(method, request);
  const cluster = (id: string) => `${PARENT}/clusters/${id}`;
  const pool = (id: string, of: string) => `${cluster(of)}/nodePools/${id}`;
  const machines = async () =>
    (await call('edgecontainer.v1/EdgeContainer.ListMachines', { parent: PARENT, pageSize: 1000 })).machines!;
  return {
    ...cloud,
    machines,
    /** The ids of the machines whose node's name has this text. */
    hosts: async (text: string) =>
      (await machines())
        .filter((machine) => machine.hostedNode?.includes(text))
        .map(({ name }) => name!.split('/').at(-1)),
    operation: ({ name }: { name?: string }) => call('edgecontainer.v1/Operations.GetOperation', { name }),
    cancel: ({ name }: { name?: string }) => call('edgecontainer.v1/Operations.CancelOperation', { name }),
    create: (settings?: Cluster, clusterId = 'shop') =>
      call('edgecontainer.v1/EdgeContainer.CreateCluster', {
        parent: PARENT,
        clusterId,
        cluster: clusterBody(settings),
      }),
    get: (id = 'shop') => call('edgecontainer.v1/EdgeContainer.GetCluster', { name: cluster(id) }),
    update: (patch: Cluster, updateMask = Object.keys(patch).join()) =>
      call('edgecontainer.v1/EdgeContainer.UpdateCluster', {
        cluster: { ...patch, name: cluster('shop') },
        updateMask,
      }),
    upgrade: (targetVersion: string) =>
      call('edgecontainer.v1/EdgeContainer.UpgradeCluster', { name: cluster('shop'), targetVersion }),
    delete: (id = 'shop') => call('edgecontainer.v1/EdgeContainer.DeleteCluster', { name: cluster(id) }),
    createPool: (settings?: NodePool, nodePoolId = 'tills', of = 'shop') =>
      call('edgecontainer.v1/EdgeContainer.CreateNodePool', {
        parent: cluster(of),
        nodePoolId,
        nodePool: { nodeLocation: ZONE, nodeCount: 1, ...settings },
      }),
    getPool: (id = 'tills') => call('edgecontainer.v1/EdgeContainer.GetNodePool', { name: pool(id, 'shop') }),
    updatePool: (patch: NodePool, id = 'tills') =>
      call('edgecontainer.v1/EdgeContainer.UpdateNodePool', {
        nodePool: { ...patch, name: pool(id, 'shop') },
        updateMask: Object.keys(patch).join(),
      }),
    deletePool: (id = 'tills') => call('edgecontainer.v1/EdgeContainer.DeleteNodePool', { name: pool(id, 'shop') }),
  };
}
