import type {
  AdditionalPodRangesConfig,
  Cluster,
  StatusCondition,
} from '../../../../api/generated/container.v1beta1.ts';
import { oldestOf } from '../../../fleet/versions.ts';
import type { Context } from '../../../kernel/context.ts';
import { digest } from '../../../kernel/ids.ts';
import { compareValues } from '../../../kernel/methods/compare-values.ts';
import { etagOf } from '../../../kernel/methods/etag.ts';
import { keyAvailability } from '../../kms/key-availability.ts';
import { linkTo } from '../names.ts';
import { isReconciling, utilizationOf, viewPool } from '../pools/view-pool.ts';
import { findRange } from '../secondary-ranges.ts';
import { poolsOf, sizeOf, type StoredCluster, type StoredPool } from '../stored.ts';
import { realEndpointOf } from './endpoints.ts';

export function labelFingerprint({ resourceLabels = {} }: Cluster): string {
  return digest(JSON.stringify(Object.entries(resourceLabels).sort(([a], [b]) => compareValues(a, b)))).slice(0, 8);
}

function keyCondition(cloud: Context, { databaseEncryption }: Cluster): StatusCondition | undefined {
  const problem = databaseEncryption?.keyName && keyAvailability(cloud, databaseEncryption.keyName).problem;
  return problem ? { code: 'CLOUD_KMS_KEY_ERROR', canonicalCode: 'FAILED_PRECONDITION', message: problem } : undefined;
}

function additionalRanges(
  cloud: Context,
  cluster: Cluster,
  pools: StoredPool[],
): AdditionalPodRangesConfig | undefined {
  const podRangeNames = cluster.ipAllocationPolicy?.additionalPodRangesConfig?.podRangeNames;
  const podRangeInfo = podRangeNames?.map((rangeName) => {
    const block = findRange(cloud, { subnetwork: cluster.networkConfig!.subnetwork!, rangeName });
    return { rangeName, utilization: utilizationOf(pools, block) };
  });
  return podRangeNames && { podRangeNames, podRangeInfo };
}

export function viewCluster(cloud: Context, { name, settings }: StoredCluster): Cluster {
  const pools = poolsOf(cloud, name);
  const nodePools = pools.map((pool) => viewPool(cloud, pool, pools));
  const keyTrouble = settings.status === 'RUNNING' ? keyCondition(cloud, settings) : undefined;
  const resting = keyTrouble ? 'DEGRADED' : settings.status;
  const status = isReconciling(cloud, name, settings.status) ? 'RECONCILING' : resting;
  return {
    ...settings,
    ...realEndpointOf(cloud, name, settings),
    ...(keyTrouble && { conditions: [keyTrouble], statusMessage: keyTrouble.message }),
    status,
    nodePools,
    nodeConfig: nodePools[0]?.config,
    instanceGroupUrls: nodePools.flatMap(({ instanceGroupUrls = [] }) => instanceGroupUrls),
    currentNodeCount: pools.reduce((sum, pool) => sum + sizeOf(pool), 0),
    currentNodeVersion: oldestOf(nodePools.map(({ version }) => version!)) ?? settings.currentMasterVersion,
    ipAllocationPolicy: {
      ...settings.ipAllocationPolicy,
      defaultPodIpv4RangeUtilization: utilizationOf(pools, settings.clusterIpv4Cidr),
      additionalPodRangesConfig: additionalRanges(cloud, settings, pools),
    },
    labelFingerprint: labelFingerprint(settings),
    selfLink: linkTo(cloud, name),
    etag: etagOf([settings, status, nodePools.map(({ etag }) => etag)]),
  };
}
