// An ordinary Pulumi program, which knows nothing of Slipway.
import * as gcp from '@pulumi/gcp';
import * as pulumi from '@pulumi/pulumi';

const config = new pulumi.Config();
const zone = config.get('zone') ?? 'us-central1-edge-customer-a';
const project = gcp.organizations.getProjectOutput({});

const cluster = new gcp.edgecontainer.Cluster('factory', {
  location: 'us-central1',
  fleet: { project: pulumi.interpolate`projects/${project.number}` },
  authorization: { adminUsers: { username: 'platform@example.com' } },
  networking: { clusterIpv4CidrBlocks: ['10.48.0.0/16'], servicesIpv4CidrBlocks: ['10.49.0.0/16'] },
  controlPlane: { local: { nodeLocation: zone, nodeCount: config.getNumber('controlPlaneNodes') ?? 3 } },
  externalLoadBalancerIpv4AddressPools: ['10.200.0.0/28'],
});

const pool = new gcp.edgecontainer.NodePool('line', {
  cluster: cluster.name,
  location: cluster.location,
  nodeLocation: zone,
  nodeCount: 4,
});

export const server = pulumi.interpolate`https://${cluster.endpoint}:${cluster.port}`;
export const controlPlaneVersion = cluster.controlPlaneVersion;
export const nodeVersion = pool.nodeVersion;
