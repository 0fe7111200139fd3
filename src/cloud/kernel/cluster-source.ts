import type { Context } from './context.ts';
import type { Collection } from './store/collection.ts';

export interface Taint {
  key: string;
  value?: string | undefined;
  effect: string;
}

/** By resource name. CPU is in cores, and memory in bytes. */
export type Resources = Record<string, number>;

/** What the nodes of one pool in one zone have in common. */
export interface NodeShape {
  labels: Record<string, string>;
  taints: Taint[];
  capacity: Resources;
  /** What is left for pods. */
  allocatable: Resources;
}

export interface NodeSpec extends NodeShape {
  id: string;
  /** Its kubelet's, such as `1.34.1-gke.100`. */
  version: string;
  address?: string | undefined;
  /** Without one, it takes a block of its cluster's range. */
  podRange?: string | undefined;
  providerId?: string;
  reachable: boolean;
  service: 'open' | 'cordoned' | 'draining';
}

interface Bounds {
  min: number;
  max: number;
}

/** A pool whose size follows its pods. The bounds of the whole and those of each zone both hold. */
export interface ScalablePool extends Bounds {
  name: string;
  /** Other work is changing it. */
  busy: boolean;
  zones: (Bounds & { zone: string; nodeIds: string[]; shape: NodeShape })[];
}

/** A cluster of any API, as it should be running now. */
export interface ClusterSpec {
  /** The Kubernetes version of its control plane. */
  version: string;
  serviceRanges: string[];
  podRanges: string[];
  /** The users who may do anything. There is at least one. */
  admins: string[];
  /** Whoever may call the cloud is an administrator too, by the same token. */
  trustsCloudTokens?: boolean;
  nodes: NodeSpec[];
  scalablePools?: ScalablePool[];
}

/** How one API shows its clusters to a runtime. */
export interface ClusterSource {
  /** Where they are stored. */
  collections: Collection<unknown>[];
  describe(cloud: Context, name: string): ClusterSpec;
  /** Told when a cluster's control plane gets an address. */
  onEndpoint?(cloud: Context, name: string): void;
  scaling?: {
    addNode(cloud: Context, pool: string, zone: string): void;
    removeNode(cloud: Context, pool: string, nodeId: string): void;
  };
}
