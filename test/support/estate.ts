import { adminBody, clusterBody, type Edits, poolBody } from './bare-metal-fixtures.ts';
import { manifestMaker } from './manifests.ts';

export const network = manifestMaker('compute', 'ComputeNetwork', { autoCreateSubnetworks: false });
export const subnetwork = manifestMaker('compute', 'ComputeSubnetwork', {
  region: 'us-central1',
  networkRef: { name: 'vpc' },
  ipCidrRange: '10.1.0.0/24',
  secondaryIpRange: [{ rangeName: 'gke-pods', ipCidrRange: '10.2.0.0/22' }],
});
export const gkeCluster = manifestMaker('container', 'ContainerCluster', {
  location: 'us-central1-a',
  initialNodeCount: 1,
  networkRef: { name: 'vpc' },
  subnetworkRef: { name: 'nodes' },
  ipAllocationPolicy: { clusterSecondaryRangeName: 'gke-pods' },
});
export const gkePool = manifestMaker('container', 'ContainerNodePool', {
  location: 'us-central1-a',
  clusterRef: { name: 'main' },
  nodeCount: 2,
});
export const instance = manifestMaker('compute', 'ComputeInstance', {
  zone: 'us-central1-a',
  machineType: 'e2-small',
  bootDisk: {
    initializeParams: { sourceImageRef: { external: 'projects/debian-cloud/global/images/family/debian-12' } },
  },
  networkInterface: [{ subnetworkRef: { name: 'nodes' } }],
});
export const instanceGroup = manifestMaker('compute', 'ComputeInstanceGroup', { zone: 'us-central1-a' });

const onPremises = (kind: string, name: string, spec: object) => ({
  apiVersion: 'gkeonprem.cnrm.slipway.dev/v1beta1',
  kind,
  metadata: { name },
  spec: { location: 'us-central1', ...spec },
});
export const metalAdmin = (edits?: Edits) => onPremises('BareMetalAdminCluster', 'admin', adminBody(edits));
export const metalCluster = (edits?: Edits) =>
  onPremises(
    'BareMetalCluster',
    'plant',
    clusterBody({ adminClusterMembership: undefined, adminClusterRef: { name: 'admin' }, ...edits }),
  );
export const metalPool = (edits?: Edits) =>
  onPremises('BareMetalNodePool', 'line', { clusterRef: { name: 'plant' }, ...poolBody(edits) });
