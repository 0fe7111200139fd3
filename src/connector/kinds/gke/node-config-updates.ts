import type { NodeConfig, NodePool, UpdateNodePoolRequest } from '../../../api/generated/container.v1beta1.ts';
import { type Call, call, type Update, type UpdateContext } from '../kind.ts';
import { type CountedPool, recreationNote } from './node-counts.ts';

/** A pool, as it is and as it is wanted: a ContainerNodePool's own, or a ContainerCluster's default pool. */
export interface PoolView {
  name: string;
  live: CountedPool;
  /** Only what the manifest has. */
  body: NodePool;
  merged: NodePool;
}

type Request = (merged: NodeConfig, written: NodeConfig) => UpdateNodePoolRequest;

export function updatePool(name: string, request: UpdateNodePoolRequest): Call {
  return call('container.v1beta1/ClusterManager.UpdateNodePool', { ...request, name });
}

/** GKE changes these on the running nodes. */
const IN_PLACE: Record<string, Request> = {
  labels: ({ labels }) => ({ labels: { labels } }),
  tags: ({ tags }) => ({ tags: { tags } }),
  taint: ({ taints }) => ({ taints: { taints } }),
  resourceManagerTags: ({ resourceManagerTags }) => ({ resourceManagerTags }),
};

const RECREATING: Record<string, Request> = {
  // These go in one call, so that the nodes are replaced once for all three.
  'machineType,diskType,diskSizeGb': (_, { machineType, diskType, diskSizeGb }) => ({
    machineType,
    diskType,
    diskSizeGb: diskSizeGb?.toString(),
  }),
  imageType: ({ imageType }) => ({ imageType }),
  guestAccelerator: ({ accelerators }) => ({ accelerators }),
  confidentialNodes: ({ confidentialNodes }) => ({ confidentialNodes }),
  containerdConfig: ({ containerdConfig }) => ({ containerdConfig }),
  gvnic: ({ gvnic }) => ({ gvnic }),
  fastSocket: ({ fastSocket }) => ({ fastSocket }),
  gcfsConfig: ({ gcfsConfig }) => ({ gcfsConfig }),
  kubeletConfig: ({ kubeletConfig }) => ({ kubeletConfig }),
  // Swap that is off takes no profile.
  linuxNodeConfig: ({ linuxNodeConfig }, { linuxNodeConfig: { swapConfig } = {} }) => ({
    linuxNodeConfig: swapConfig?.enabled === false ? { ...linuxNodeConfig, swapConfig } : linuxNodeConfig,
  }),
  loggingVariant: ({ loggingConfig }) => ({ loggingConfig }),
  resourceLabels: ({ resourceLabels }) => ({ resourceLabels: { labels: resourceLabels } }),
  // Its two fields are one setting, so the live value of the other would contradict the one that is written.
  workloadMetadataConfig: (_, { workloadMetadataConfig }) => ({ workloadMetadataConfig }),
};

/** An update that replaces every node of the pool. */
export function recreating<Live>(
  fields: string[],
  poolOf: (context: UpdateContext<Live>) => PoolView,
  request: (pool: PoolView) => UpdateNodePoolRequest,
): Update<Live> {
  return {
    fields,
    call: (context) => updatePool(poolOf(context).name, request(poolOf(context))),
    note(context) {
      const { live, merged } = poolOf(context);
      const changed = fields.filter((field) => context.specPaths.some((path) => path.startsWith(`spec.${field}`)));
      return recreationNote(changed.map((field) => `spec.${field}`).join(' and '), live, merged);
    },
  };
}

/** The updates of the fields under `spec.nodeConfig`. The API takes one kind of change in each call. */
export function nodeConfigUpdates<Live>(poolOf: (context: UpdateContext<Live>) => PoolView): Update<Live>[] {
  const fieldsOf = (names: string): string[] => names.split(',').map((name) => `nodeConfig.${name}`);
  const requestFor = (request: Request, { merged, body }: PoolView): UpdateNodePoolRequest =>
    request(merged.config!, body.config!);
  return [
    ...Object.entries(IN_PLACE).map(
      ([names, request]): Update<Live> => ({
        fields: fieldsOf(names),
        call: (context) => updatePool(poolOf(context).name, requestFor(request, poolOf(context))),
      }),
    ),
    ...Object.entries(RECREATING).map(([names, request]) =>
      recreating(fieldsOf(names), poolOf, (pool) => requestFor(request, pool)),
    ),
  ];
}

/** Settings of the strategy that is being left would be refused beside the new one. */
export function nextUpgradeSettings(
  merged: NodePool['upgradeSettings'],
  written: NodePool['upgradeSettings'] = {},
): NodePool['upgradeSettings'] {
  const { maxSurge, maxUnavailable, blueGreenSettings } = written;
  return merged?.strategy === 'BLUE_GREEN' ? { ...merged, maxSurge, maxUnavailable } : { ...merged, blueGreenSettings };
}
