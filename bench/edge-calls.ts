import type { Call } from './http-load.ts';

export const EDGE_CLUSTERS = '/edgecontainer/v1/projects/demo-project/locations/us-central1/clusters';

const CLUSTER = JSON.stringify({
  labels: { site: 'leeds', stage: 'pilot' },
  fleet: { project: 'projects/123456789012' },
  authorization: { adminUsers: { username: 'admin@example.com' } },
  networking: { clusterIpv4CidrBlocks: ['10.0.0.0/16'], servicesIpv4CidrBlocks: ['10.1.0.0/16'] },
  maintenancePolicy: {
    window: {
      recurringWindow: {
        window: { startTime: '2023-01-01T08:00:00Z', endTime: '2023-01-01T17:00:00Z' },
        recurrence: 'FREQ=WEEKLY;BYDAY=SA',
      },
    },
  },
});

export const createEdgeCluster = (id: string): Call => ({
  verb: 'POST',
  path: `${EDGE_CLUSTERS}?clusterId=${id}`,
  body: CLUSTER,
});
