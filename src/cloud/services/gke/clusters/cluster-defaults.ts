import type { Cluster, ClusterAutoscaling } from '../../../../api/generated/container.v1beta1.ts';
import { isObject, type JsonObject } from '../../../../api/json.ts';
import { minorOf } from '../../../fleet/versions.ts';
import { DEFAULT_IMAGE_TYPE, defaultScopes } from '../pools/node-config.ts';

/** Gives a message each default that it lacks, at any depth. A `true` cannot be a default where false is left unsaid. */
export function fillMissing<T extends object>(message: T, defaults: NoInfer<T>): T {
  const fields = message as JsonObject;
  for (const [name, value] of Object.entries(defaults)) {
    const given = fields[name];
    if (isObject(given) && isObject(value)) fillMissing(given, value);
    else fields[name] ??= value;
  }
  return message;
}

/** What Autopilot turns on whatever the request says, and then what it only prefers. */
function fillAutopilot(cluster: Cluster, project: string): void {
  const unlimited = ['cpu', 'memory'].map((resourceType) => ({ resourceType, maximum: '1000000000' }));
  fillMissing(cluster, {
    shieldedNodes: { enabled: true },
    verticalPodAutoscaling: { enabled: true },
    workloadIdentityConfig: { workloadPool: `${project}.svc.id.goog` },
    autoscaling: {
      enableNodeAutoprovisioning: true,
      autoscalingProfile: 'OPTIMIZE_UTILIZATION',
      resourceLimits: unlimited,
    },
    networkConfig: {
      datapathProvider: 'ADVANCED_DATAPATH',
      enableIntraNodeVisibility: true,
      gatewayApiConfig: { channel: 'CHANNEL_STANDARD' },
      dnsConfig: { clusterDns: 'CLOUD_DNS', clusterDnsScope: 'CLUSTER_SCOPE', clusterDnsDomain: 'cluster.local' },
    },
    nodePoolDefaults: { nodeConfigDefaults: { gcfsConfig: { enabled: true } } },
  });
  cluster.addonsConfig = {
    dnsCacheConfig: { enabled: true },
    gcpFilestoreCsiDriverConfig: { enabled: true },
    gcsFuseCsiDriverConfig: { enabled: true },
    ...cluster.addonsConfig,
  };
}

/** The defaults that a cluster gets once. Several depend on the version that it starts with, and outlast upgrades. */
export function fillCreationDefaults(cluster: Cluster, project: string): void {
  const minor = minorOf(cluster.currentMasterVersion!);
  if (cluster.autopilot?.enabled) fillAutopilot(cluster, project);
  cluster.shieldedNodes ??= { enabled: true };
  cluster.addonsConfig = {
    kubernetesDashboard: { disabled: true },
    networkPolicyConfig: { disabled: !cluster.networkPolicy?.enabled || undefined },
    ...(minor >= 34 && { dnsCacheConfig: { enabled: true } }),
    ...(minor >= 35 && { nodeReadinessConfig: {} }),
    ...cluster.addonsConfig,
    // Only an update can turn this driver off.
    gcePersistentDiskCsiDriverConfig: { enabled: true },
  };
  if (!Object.keys(cluster.networkPolicy ?? {}).length) delete cluster.networkPolicy;
  fillMissing(cluster, {
    anonymousAuthenticationConfig: { mode: minor >= 35 ? 'LIMITED' : 'ENABLED' },
    podAutoscaling: { hpaProfile: minor >= 34 ? 'PERFORMANCE' : 'HPA_PROFILE_UNSPECIFIED' },
    ...(minor >= 35 && { nodeCreationConfig: { nodeCreationMode: 'VIA_KUBELET' } }),
  });
}

function fillAutoscaling(autoscaling: ClusterAutoscaling): void {
  const defaults = (autoscaling.autoprovisioningNodePoolDefaults ??= {});
  defaults.management ??= { autoRepair: true, autoUpgrade: true };
  fillMissing(defaults, { imageType: DEFAULT_IMAGE_TYPE, oauthScopes: defaultScopes(), serviceAccount: 'default' });
  if (defaults.minCpuPlatform?.toLowerCase() === 'automatic') delete defaults.minCpuPlatform;
  if (defaults.upgradeSettings?.strategy === 'SURGE') delete defaults.upgradeSettings.blueGreenSettings;
}

function fillWorkloadIdentity(cluster: Cluster, name: string): void {
  const { identityNamespace, workloadPool = identityNamespace } = cluster.workloadIdentityConfig ?? {};
  const identityProvider = `https://container.googleapis.com/v1/${name}`;
  cluster.workloadIdentityConfig &&= workloadPool
    ? { workloadPool, identityNamespace: workloadPool, identityProvider }
    : {};
}

/** The defaults that hold after every change. */
export function fillClusterDefaults(cluster: Cluster, name: string): void {
  const closedKubeletPort = (): object => ({ insecureKubeletReadonlyPortEnabled: false });
  fillMissing(cluster, {
    autopilot: {},
    autoscaling: { autoscalingProfile: 'BALANCED' },
    controlPlaneEgress: { mode: 'VIA_CONTROL_PLANE' },
    defaultMaxPodsConstraint: { maxPodsPerNode: '110' },
    enterpriseConfig: {},
    ipAllocationPolicy: {
      stackType: 'IPV4',
      podCidrOverprovisionConfig: {},
      networkTierConfig: { networkTier: 'NETWORK_TIER_DEFAULT' },
    },
    legacyAbac: {},
    master: {},
    masterAuth: { clientCertificateConfig: {} },
    networkConfig: { defaultSnatStatus: {}, serviceExternalIpsConfig: {} },
    nodePoolAutoConfig: { nodeKubeletConfig: closedKubeletPort() },
    nodePoolDefaults: {
      nodeConfigDefaults: {
        loggingConfig: { variantConfig: { variant: 'DEFAULT' } },
        nodeKubeletConfig: closedKubeletPort(),
      },
    },
    notificationConfig: { pubsub: {} },
    protectConfig: {
      workloadConfig: { auditMode: 'BASIC' },
      workloadVulnerabilityMode: 'WORKLOAD_VULNERABILITY_MODE_UNSPECIFIED',
    },
    rbacBindingConfig: {
      enableInsecureBindingSystemAuthenticated: true,
      enableInsecureBindingSystemUnauthenticated: true,
    },
    securityPostureConfig: { mode: 'BASIC', vulnerabilityMode: 'VULNERABILITY_MODE_UNSPECIFIED' },
    userManagedKeysConfig: {},
  });
  const { addonsConfig = {}, confidentialNodes, enterpriseConfig = {}, autoscaling = {} } = cluster;
  enterpriseConfig.clusterTier = enterpriseConfig.desiredTier ?? 'STANDARD';
  if (addonsConfig.cloudRunConfig) addonsConfig.cloudRunConfig.loadBalancerType ??= 'LOAD_BALANCER_TYPE_EXTERNAL';
  if (confidentialNodes?.enabled) confidentialNodes.confidentialInstanceType ??= 'SEV';
  fillAutoscaling(autoscaling);
  fillWorkloadIdentity(cluster, name);
}
