import type {
  Cluster,
  ControlPlaneEndpointsConfig,
  MaintenancePolicy,
  TimeWindow,
} from '../../../api/generated/container.v1beta1.ts';
import type { JsonObject } from '../../../api/json.ts';
import { isZone } from '../identity.ts';
import type { Subject } from '../kind.ts';
import type { CountedPool } from './node-counts.ts';

/** A cluster with the fields that only a manifest has. */
export type ManifestCluster = Omit<Cluster, 'maintenancePolicy'> &
  JsonObject & {
    defaultPool?: CountedPool;
    maintenancePolicy?: MaintenancePolicy & { maintenanceExclusion?: (TimeWindow & { exclusionName: string })[] };
  };

export function clusterFromApi(live: ManifestCluster): ManifestCluster {
  const { defaultPool, networkConfig, maintenancePolicy, masterAuth, privateClusterConfig } = live;
  const exclusions = Object.entries(maintenancePolicy?.window?.maintenanceExclusions ?? {});
  const endpoints = live.controlPlaneEndpointsConfig?.ipEndpointsConfig;
  const authorizedNetworks = endpoints?.authorizedNetworksConfig ?? live.masterAuthorizedNetworksConfig;
  return {
    ...live,
    // The cluster's own are short names, which hide the project of a shared network.
    network: networkConfig?.network ?? live.network,
    subnetwork: networkConfig?.subnetwork ?? live.subnetwork,
    networkingMode: live.ipAllocationPolicy?.useIpAliases ? 'VPC_NATIVE' : 'ROUTES',
    minMasterVersion: live.currentMasterVersion,
    nodeLocations: live.locations,
    // The API's `nodeConfig` is that of whichever pool comes first.
    nodeConfig: defaultPool?.config,
    nodeVersion: defaultPool?.version,
    maintenancePolicy: {
      ...maintenancePolicy,
      maintenanceExclusion: exclusions.length
        ? exclusions.map(([exclusionName, window]) => ({ ...window, exclusionName }))
        : undefined,
    },
    // Its secrets have no place in a status.
    masterAuth: {
      ...masterAuth,
      clientCertificateConfig: { issueClientCertificate: Boolean(masterAuth?.clientCertificate) },
      clientKey: undefined,
      password: undefined,
    },
    masterAuthorizedNetworksConfig: authorizedNetworks?.enabled ? authorizedNetworks : undefined,
    privateClusterConfig: {
      ...privateClusterConfig,
      enablePrivateNodes: networkConfig?.defaultEnablePrivateNodes ?? privateClusterConfig?.enablePrivateNodes,
    },
  };
}

export function clusterToApi(body: ManifestCluster, { spec, identity }: Subject & { spec: JsonObject }): void {
  const { maintenancePolicy, authenticatorGroupsConfig, masterAuthorizedNetworksConfig } = body;
  const { location = '' } = identity;
  if (maintenancePolicy?.maintenanceExclusion) {
    const maintenanceExclusions = Object.fromEntries(
      maintenancePolicy.maintenanceExclusion.map(({ exclusionName, ...window }) => [exclusionName, window]),
    );
    maintenancePolicy.window = { ...maintenancePolicy.window, maintenanceExclusions };
  }
  if (spec.nodeLocations)
    body.locations = [...new Set([...(isZone(location) ? [location] : []), ...(spec.nodeLocations as string[])])];
  // In a manifest these two are on wherever they are present.
  if (authenticatorGroupsConfig) authenticatorGroupsConfig.enabled = Boolean(authenticatorGroupsConfig.securityGroup);
  if (masterAuthorizedNetworksConfig) masterAuthorizedNetworksConfig.enabled = true;
  if (body.networkPolicy?.enabled) body.networkPolicy.provider ??= 'CALICO';
}

/** Who may reach the control plane. The manifest has this in older fields, which the API refuses beside the newer. */
export function endpointsOf(cluster: ManifestCluster): ControlPlaneEndpointsConfig {
  const { dnsEndpointConfig, ipEndpointsConfig: ip } = cluster.controlPlaneEndpointsConfig ?? {};
  if (ip?.enabled === false) return { dnsEndpointConfig, ipEndpointsConfig: { enabled: false } };
  const { enablePrivateEndpoint, masterGlobalAccessConfig, privateEndpointSubnetwork } =
    cluster.privateClusterConfig ?? {};
  return {
    dnsEndpointConfig,
    ipEndpointsConfig: {
      enabled: true,
      enablePublicEndpoint: !enablePrivateEndpoint,
      globalAccess: masterGlobalAccessConfig?.enabled ?? false,
      authorizedNetworksConfig: cluster.masterAuthorizedNetworksConfig ?? ip?.authorizedNetworksConfig,
      privateEndpointSubnetwork,
    },
  };
}

/** The cluster as `CreateCluster` takes it. */
export function clusterToCreate(body: ManifestCluster, spec: JsonObject): Cluster {
  const { enablePrivateNodes, masterIpv4CidrBlock } = body.privateClusterConfig ?? {};
  const isRouted = spec.networkingMode === 'ROUTES';
  return {
    ...body,
    initialClusterVersion: (spec.minMasterVersion ?? spec.nodeVersion) as string | undefined,
    controlPlaneEndpointsConfig: endpointsOf(body),
    masterAuthorizedNetworksConfig: undefined,
    privateClusterConfig: masterIpv4CidrBlock ? { enablePrivateNodes, masterIpv4CidrBlock } : undefined,
    networkConfig: { ...body.networkConfig, defaultEnablePrivateNodes: enablePrivateNodes },
    ipAllocationPolicy: {
      ...body.ipAllocationPolicy,
      useIpAliases: !isRouted,
      useRoutes: isRouted,
      // Only an update can add these.
      additionalIpRangesConfigs: undefined,
      additionalPodRangesConfig: undefined,
    },
  };
}
