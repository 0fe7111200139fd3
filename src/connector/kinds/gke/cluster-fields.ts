import { getPath } from '../../../api/json.ts';
import { networkReference, subnetworkReference } from '../compute/compute-references.ts';
import { isAllocatedAs } from '../compute/machine-fields.ts';
import type { FieldRule, FieldTable } from '../field-rule.ts';
import { under } from '../field-table.ts';
import { oauthScopes } from '../oauth-scopes.ts';
import { cryptoKeyReference, type Reference, serviceAccountReference } from '../reference.ts';
import { disabled, enabled, overprovisioning, required } from './gke-kind.ts';
import {
  confidentialNodes,
  imageType,
  loggingVariant,
  management,
  minCpuPlatform,
  nodeConfigFields,
  shieldedInstanceConfig,
  upgradeSettings,
} from './node-config-fields.ts';
import { isAtLeast, satisfiesPoolVersion } from './versions.ts';

const topicReference: Reference = {
  kind: 'PubSubTopic',
  canonical: (value, { project }) => (value.includes('/') ? value : `projects/${project}/topics/${value}`),
};

const range: FieldRule = { satisfied: isAllocatedAs };
const components: FieldRule = { api: 'componentConfig.enableComponents', set: true };

const addons: FieldTable = {
  cloudrunConfig: { api: 'cloudRunConfig', fields: { disabled: required, loadBalancerType: {} } },
  istioConfig: { fields: { auth: {}, disabled: required } },
  '{horizontalPodAutoscaling,httpLoadBalancing,networkPolicyConfig}': disabled,
  '{configConnectorConfig,dnsCacheConfig,gkeBackupAgentConfig,kalmConfig}': enabled,
  '{gcePersistentDiskCsiDriverConfig,gcpFilestoreCsiDriverConfig,gcsFuseCsiDriverConfig,parallelstoreCsiDriverConfig}':
    enabled,
};

const autoscaling: FieldTable = {
  enabled: { api: 'enableNodeAutoprovisioning' },
  autoscalingProfile: {},
  defaultComputeClassConfig: enabled,
  resourceLimits: { set: true, fields: { '{maximum,minimum}': {}, resourceType: required } },
  autoProvisioningDefaults: {
    api: 'autoprovisioningNodePoolDefaults',
    fields: {
      bootDiskKMSKeyRef: { api: 'bootDiskKmsKey', ref: cryptoKeyReference },
      diskSize: { api: 'diskSizeGb' },
      management: { fields: { ...management, upgradeOptions: { output: true, list: true } } },
      serviceAccountRef: { ref: serviceAccountReference },
      imageType,
      minCpuPlatform,
      oauthScopes,
      shieldedInstanceConfig,
      upgradeSettings,
    },
  },
};

const ipAllocationPolicy: FieldTable = {
  additionalIpRangesConfigs: {
    set: true,
    fields: {
      podIpv4RangeNames: { set: true },
      status: {},
      subnetworkRef: { ref: subnetworkReference, required: true },
    },
  },
  'additionalPodRangesConfig.podRangeNames': { set: true, required: true },
  '{clusterIpv4CidrBlock,servicesIpv4CidrBlock}': range,
  '{clusterSecondaryRangeName,servicesSecondaryRangeName,stackType}': {},
  podCidrOverprovisionConfig: overprovisioning,
};

const maintenancePolicy: FieldTable = {
  ...under('window', {
    'dailyMaintenanceWindow.duration': { output: true },
    'dailyMaintenanceWindow.startTime': {
      required: true,
      convert: { toApi: (time) => (time as string).padStart(5, '0'), fromApi: (time) => time },
    },
    recurringWindow: { fields: { recurrence: required, ...under('window', { '{startTime,endTime}': required }) } },
  }),
  maintenanceExclusion: {
    virtual: true,
    like: 'maintenancePolicy.window.maintenanceExclusions',
    list: true,
    set: true,
    fields: {
      exclusionName: { virtual: true, required: true },
      '{startTime,endTime}': required,
      exclusionOptions: { api: 'maintenanceExclusionOptions', fields: { scope: {} } },
    },
  },
};

const networking: FieldTable = {
  networkRef: { ref: networkReference },
  subnetworkRef: { ref: subnetworkReference },
  networkingMode: { virtual: true, values: ['VPC_NATIVE', 'ROUTES'] },
  clusterIpv4Cidr: range,
  ipAllocationPolicy: { fields: ipAllocationPolicy },
  defaultMaxPodsPerNode: { api: 'defaultMaxPodsConstraint.maxPodsPerNode' },
  networkPolicy: {
    fields: {
      enabled: required,
      provider: { satisfied: (_, __, { spec }) => !getPath(spec, 'networkPolicy.enabled') },
    },
  },
  ...under('networkConfig', {
    '{disableL4LbFirewallReconciliation,enableCiliumClusterwideNetworkPolicy,enableFqdnNetworkPolicy}': {},
    '{enableMultiNetworking,gatewayApiConfig,inTransitEncryptionConfig,privateIpv6GoogleAccess}': {},
    datapathProvider: { satisfied: (wanted, actual) => wanted === 'LEGACY_DATAPATH' && !actual },
    defaultSnatStatus: disabled,
    'dnsConfig.{clusterDns,clusterDnsDomain,clusterDnsScope}': {},
    enableIntranodeVisibility: { api: 'enableIntraNodeVisibility' },
    enableL4IlbSubsetting: { api: 'enableL4ilbSubsetting' },
    serviceExternalIpsConfig: enabled,
  }),
};

const access: FieldTable = {
  'authenticatorGroupsConfig.securityGroup': required,
  'controlPlaneEndpointsConfig.dnsEndpointConfig.{allowExternalTraffic,enableK8sTokensViaDns}': {},
  'controlPlaneEndpointsConfig.ipEndpointsConfig.enabled': {},
  enableLegacyAbac: { api: 'legacyAbac.enabled' },
  'identityServiceConfig.enabled': {},
  masterAuth: {
    fields: {
      '{clientCertificate,clusterCaCertificate}': { output: true },
      clientKey: { output: true, hidden: true },
      'clientCertificateConfig.issueClientCertificate': required,
      password: { secret: true },
      username: {},
    },
  },
  masterAuthorizedNetworksConfig: {
    presence: true,
    fields: {
      cidrBlocks: { set: true, fields: { cidrBlock: required, displayName: {} } },
      gcpPublicCidrsAccessEnabled: {},
    },
  },
  privateClusterConfig: {
    fields: {
      '{enablePrivateEndpoint,enablePrivateNodes,masterIpv4CidrBlock}': {},
      '{peeringName,privateEndpoint,publicEndpoint}': { output: true },
      masterGlobalAccessConfig: enabled,
      privateEndpointSubnetworkRef: { ref: subnetworkReference },
    },
  },
  'workloadIdentityConfig.workloadPool': {},
  'workloadIdentityConfig.identityNamespace': { writtenOnly: true },
};

const observability: FieldTable = {
  clusterTelemetry: { writtenOnly: true },
  '{loggingService,monitoringService}': { writtenOnly: true },
  costManagementConfig: enabled,
  'loggingConfig.enableComponents': { ...components, required: true },
  monitoringConfig: {
    fields: {
      advancedDatapathObservabilityConfig: { list: true, fields: { enableMetrics: required, relayMode: {} } },
      enableComponents: components,
      managedPrometheus: { ...enabled, api: 'managedPrometheusConfig' },
    },
  },
  'notificationConfig.pubsub': {
    fields: { enabled: required, 'filter.eventType': { set: true, required: true }, topicRef: { ref: topicReference } },
  },
  resourceUsageExportConfig: {
    fields: {
      '{bigqueryDestination,enableNetworkEgressMetering}': {},
      enableResourceConsumptionMetering: { api: 'consumptionMeteringConfig.enabled', default: true },
    },
  },
};

export const clusterFields: FieldTable = {
  location: { identity: 'location', required: true },
  '{description,enableKubernetesAlpha,enableTpu,protectConfig,securityPostureConfig}': {},
  '{podSecurityPolicyConfig,verticalPodAutoscaling}': enabled,
  addonsConfig: { fields: addons },
  allowNetAdmin: { api: 'autopilot.workloadPolicyConfig.allowNetAdmin' },
  'binaryAuthorization.{enabled,evaluationMode}': {},
  enableBinaryAuthorization: { api: 'binaryAuthorization.enabled', writtenOnly: true },
  clusterAutoscaling: { api: 'autoscaling', fields: autoscaling },
  confidentialNodes,
  'databaseEncryption.{keyName,state}': {},
  enableAutopilot: { api: 'autopilot.enabled' },
  'enableK8sBetaApis.enabledApis': { set: true, required: true },
  enableShieldedNodes: { api: 'shieldedNodes.enabled' },
  maintenancePolicy: { fields: maintenancePolicy },
  'meshCertificates.enableCertificates': required,
  minMasterVersion: { virtual: true, writtenOnly: true, satisfied: isAtLeast },
  nodeLocations: { virtual: true, list: true, set: true, satisfied: sameZones },
  'nodePoolAutoConfig.networkTags.tags': { set: true },
  'nodePoolAutoConfig.resourceManagerTags': { api: 'resourceManagerTags.tags' },
  'nodePoolDefaults.nodeConfigDefaults': { fields: { gcfsConfig: enabled, loggingVariant } },
  'releaseChannel.channel': { presence: true },

  // These describe the default pool, and mean nothing once it is gone.
  initialNodeCount: { createOnly: true },
  nodeConfig: { fields: nodeConfigFields, satisfied: (_, __, { live }) => !live.defaultPool },
  nodeVersion: {
    virtual: true,
    writtenOnly: true,
    satisfied: (wanted, actual, { live }) =>
      !live.defaultPool || satisfiesPoolVersion(wanted, actual, getPath(live, 'defaultPool.management.autoUpgrade')),
  },
  ...networking,
  ...access,
  ...observability,
};

/** A zonal cluster has nodes in its own zone, whether or not the manifest lists that. */
function sameZones(...[wanted, actual = [], { live }]: Parameters<NonNullable<FieldRule['satisfied']>>): boolean {
  const others = (zones: unknown): string =>
    [...new Set(zones as string[])]
      .filter((zone) => zone !== live.location)
      .sort()
      .join();
  return others(wanted) === others(actual);
}
