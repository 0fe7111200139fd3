import type { Cluster, NodeConfig } from '../../../../api/generated/container.v1beta1.ts';
import { invalid } from '../refusals.ts';

export const DEFAULT_IMAGE_TYPE = 'COS_CONTAINERD';
export const IMAGE_TYPES = [DEFAULT_IMAGE_TYPE, 'UBUNTU_CONTAINERD', 'WINDOWS_LTSC_CONTAINERD'];

export const defaultScopes = (): string[] =>
  [
    'devstorage.read_only',
    'logging.write',
    'monitoring',
    'service.management.readonly',
    'servicecontrol',
    'trace.append',
  ].map((scope) => `https://www.googleapis.com/auth/${scope}`);

const GKE_IMAGES = 'gke-node-images';
const PROVISIONING_LABEL = 'goog-gke-node-pool-provisioning-model';
const ACCELERATOR_LABEL = 'goog-gke-accelerator-type';

/** `n2d` of `n2d-standard-4`. A custom type with no series is an N1. */
export const seriesOf = (machineType = ''): string => machineType.replace(/^custom-/, 'n1-').split('-')[0]!;

/** Series from the fourth generation on take no persistent disks. */
const needsHyperdisk = (machineType?: string): boolean => /^[a-z][4-9]/.test(seriesOf(machineType));

function imageName(imageType: string, version: string): string {
  const release = version.replaceAll('.', '');
  return `gke-${release}-${imageType.toLowerCase().replace('_containerd', '').replaceAll('_', '-')}`;
}

/** The boot disk has two spellings, which must agree. */
function fillBootDisk(config: NodeConfig): void {
  const { diskType = config.diskType, sizeGb = config.diskSizeGb } = config.bootDisk ?? {};
  if ((config.diskType ?? diskType) !== diskType || Number(config.diskSizeGb ?? sizeGb ?? 0) !== Number(sizeGb ?? 0))
    throw invalid('The disk type and size in boot_disk must match disk_type and disk_size_gb when both are given.');
  config.diskType = diskType ?? (needsHyperdisk(config.machineType) ? 'hyperdisk-balanced' : 'pd-balanced');
  config.diskSizeGb = Number(sizeGb ?? 100);
  config.bootDisk = { ...config.bootDisk, diskType: config.diskType, sizeGb: String(config.diskSizeGb) };
}

/** So have the metadata server's mode and the sandbox's type. */
function fillOlderSpellings({ workloadMetadataConfig: metadata, sandboxConfig: sandbox }: NodeConfig): void {
  if (metadata?.nodeMetadata === 'GKE_METADATA_SERVER') metadata.mode ??= 'GKE_METADATA';
  if (metadata?.nodeMetadata === 'EXPOSE') metadata.mode ??= 'GCE_METADATA';
  if (metadata?.mode) metadata.nodeMetadata = metadata.mode === 'GKE_METADATA' ? 'GKE_METADATA_SERVER' : 'EXPOSE';
  if (sandbox?.type || sandbox?.sandboxType?.toLowerCase() === 'gvisor')
    Object.assign(sandbox, { type: 'GVISOR', sandboxType: 'gvisor' });
}

function fillResourceLabels(config: NodeConfig): void {
  const { [ACCELERATOR_LABEL]: _stale, ...labels } = config.resourceLabels ?? {};
  const model = config.spot
    ? 'spot'
    : config.preemptible
      ? 'preemptible'
      : config.flexStart
        ? 'flex-start'
        : 'on-demand';
  const accelerator = config.accelerators?.[0]?.acceleratorType;
  config.resourceLabels = {
    ...labels,
    [PROVISIONING_LABEL]: model,
    ...(accelerator && { [ACCELERATOR_LABEL]: accelerator }),
  };
}

/** What a new pool takes from its cluster. Later changes to the cluster do not reach it. */
export function inheritNodeConfig(cluster: Cluster, given: NodeConfig = {}): NodeConfig {
  const { gcfsConfig, containerdConfig, hostMaintenancePolicy, loggingConfig } =
    cluster.nodePoolDefaults?.nodeConfigDefaults ?? {};
  const inherited: NodeConfig = { gcfsConfig, containerdConfig, hostMaintenancePolicy };
  if (loggingConfig?.variantConfig?.variant === 'MAX_THROUGHPUT') inherited.loggingConfig = loggingConfig;
  if (cluster.workloadIdentityConfig?.workloadPool && !Object.keys(given.workloadMetadataConfig ?? {}).length)
    return structuredClone({ ...inherited, ...given, workloadMetadataConfig: { mode: 'GKE_METADATA' } });
  return structuredClone({ ...inherited, ...given });
}

/** Fills in what GKE does. Doing it again changes nothing. */
export function fillNodeConfig(cluster: Cluster, config: NodeConfig, version: string): void {
  config.machineType ??= cluster.confidentialNodes?.enabled ? 'n2d-standard-2' : 'e2-medium';
  config.imageType = config.imageType?.toUpperCase() ?? DEFAULT_IMAGE_TYPE;
  config.serviceAccount ??= 'default';
  config.oauthScopes ??= defaultScopes();
  config.metadata = { 'disable-legacy-endpoints': 'true', ...config.metadata };
  config.shieldedInstanceConfig ??= { enableIntegrityMonitoring: true };
  config.windowsNodeConfig ??= {};
  fillBootDisk(config);
  fillOlderSpellings(config);
  fillResourceLabels(config);

  if (!config.nodeImageConfig?.image || config.nodeImageConfig.imageProject === GKE_IMAGES)
    config.nodeImageConfig = { image: imageName(config.imageType, version), imageProject: GKE_IMAGES };
  config.effectiveCgroupMode =
    config.linuxNodeConfig?.cgroupMode === 'CGROUP_MODE_V1' ? 'EFFECTIVE_CGROUP_MODE_V1' : 'EFFECTIVE_CGROUP_MODE_V2';

  const hasFastDisk = config.ephemeralStorageLocalSsdConfig?.localSsdCount || config.diskType === 'pd-ssd';
  const defaults = cluster.nodePoolDefaults?.nodeConfigDefaults?.nodeKubeletConfig;
  config.kubeletConfig = {
    insecureKubeletReadonlyPortEnabled: defaults?.insecureKubeletReadonlyPortEnabled ?? false,
    maxParallelImagePulls: hasFastDisk ? 3 : 2,
    ...config.kubeletConfig,
  };
}
