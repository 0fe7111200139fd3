import {
  type ApiSource,
  globalOperationsMixin,
  iamPolicyMixin,
  locationsMixin,
  operationsMixin,
} from './api-source.ts';

const KEY_RING = 'projects/*/locations/*/keyRings/*';

/** Every API that Slipway serves or calls. A path with no service prefix goes to the first one that has a route for it. */
export const apis: ApiSource[] = [
  {
    id: 'container.v1',
    package: 'google.container.v1',
    files: ['google/container/v1/cluster_service.proto'],
    services: ['ClusterManager'],
    overlay: 'overlay/container.proto',
    errors: 'both',
  },
  {
    id: 'container.v1beta1',
    package: 'google.container.v1beta1',
    files: ['google/container/v1beta1/cluster_service.proto'],
    services: ['ClusterManager'],
    overlay: 'overlay/container.proto',
    errors: 'both',
  },
  {
    id: 'edgecontainer.v1',
    package: 'google.cloud.edgecontainer.v1',
    files: ['google/cloud/edgecontainer/v1/service.proto'],
    services: ['EdgeContainer'],
    mixins: [operationsMixin('v1'), locationsMixin('v1')],
    overlay: 'overlay/edgecontainer.v1.proto',
    packed: ['OperationMetadata', 'LocationMetadata'],
  },
  {
    id: 'cloudkms.v1',
    package: 'google.cloud.kms.v1',
    files: ['google/cloud/kms/v1/service.proto'],
    services: ['KeyManagementService'],
    mixins: [locationsMixin('v1'), iamPolicyMixin('v1', [KEY_RING, `${KEY_RING}/cryptoKeys/*`])],
    packed: ['LocationMetadata'],
  },
  {
    id: 'cloudresourcemanager.v1',
    package: 'google.cloudresourcemanager.v1',
    files: ['own/cloudresourcemanager.v1.proto'],
    services: ['Projects'],
    mixins: [globalOperationsMixin('v1')],
    packed: ['ProjectCreationStatus'],
    grpc: false,
  },
  {
    id: 'cloudresourcemanager.v3',
    package: 'google.cloud.resourcemanager.v3',
    files: ['google/cloud/resourcemanager/v3/projects.proto'],
    services: ['Projects'],
    mixins: [globalOperationsMixin('v3')],
    packed: ['Create', 'Update', 'Move', 'Delete', 'Undelete'].map((verb) => `${verb}ProjectMetadata`),
  },
  {
    id: 'iam.v1',
    package: 'google.iam.admin.v1',
    files: ['google/iam/admin/v1/iam.proto'],
    services: ['IAM'],
  },
  {
    id: 'gkehub.v1',
    package: 'google.cloud.gkehub.v1',
    files: ['google/cloud/gkehub/v1/service.proto'],
    services: ['GkeHub'],
    mixins: [operationsMixin('v1')],
    packed: ['OperationMetadata'],
  },
  {
    id: 'cloudbilling.v1',
    package: 'google.cloud.billing.v1',
    files: ['google/cloud/billing/v1/cloud_billing.proto'],
    services: ['CloudBilling'],
  },
  {
    id: 'serviceusage.v1',
    package: 'google.api.serviceusage.v1',
    files: ['google/api/serviceusage/v1/serviceusage.proto'],
    services: ['ServiceUsage'],
    mixins: [globalOperationsMixin('v1')],
    packed: ['OperationMetadata', 'EnableServiceResponse', 'DisableServiceResponse', 'BatchEnableServicesResponse'],
  },
  {
    id: 'slipway.v1',
    package: 'slipway.v1',
    files: ['own/slipway.v1.proto'],
    services: ['Admin'],
  },
];
