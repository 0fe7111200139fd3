import type { Context } from './context.ts';

/** What still keeps nodes from being empty. */
export interface Undrained {
  /** Set when a workload refuses to move, and names what refuses. */
  obstacle?: string | undefined;
}

/**
 * All that the cloud knows of what runs behind its clusters, each named by its `keyOf`. It answers at once, from what it
 * has seen so far, and signals `RUNTIME_CHANGED` when an answer may have changed. An `ApiError` fails the work that asked.
 */
export interface ClusterRuntime {
  /** Takes on a new cluster, or refuses it. */
  admit(cloud: Context, cluster: string): void;
  /** Whether the control plane and the nodes are as the cloud now describes them, or gone if the cluster is. */
  isSettled(cloud: Context, cluster: string): boolean;
  /** Undefined once these nodes are empty and take no more work. With `force`, no obstacle is respected. */
  drain(cloud: Context, cluster: string, nodeIds: string[], force: boolean): Undrained | undefined;
}

/** One condition for all clusters, since few can be real at once. */
export const RUNTIME_CHANGED = 'cluster-runtime';

/** Nothing runs, so there is nothing to wait for. */
export const MODELLED: ClusterRuntime = { admit: () => {}, isSettled: () => true, drain: () => undefined };
