import type { Undrained } from '../../cloud/kernel/cluster-runtime.ts';
import type { NodeSpec } from '../../cloud/kernel/cluster-source.ts';
import { KubeError } from '../../kube/kube-error.ts';
import { keyOf } from '../../kube/kube-object.ts';
import type { ClusterView } from './cluster-view.ts';
import { isReady, isWorkload, type Pod, podPath, tolerates } from './kube-types.ts';

const CORDON = { key: 'node.kubernetes.io/unschedulable', effect: 'NoSchedule' };

export interface Drainer {
  /** Tries once to evict what is left on the nodes that are draining. Says whether the obstacles have changed. */
  sync(nodes: NodeSpec[]): Promise<boolean>;
  check(nodeIds: string[], force: boolean): Undrained | undefined;
}

export function drainNodes(view: ClusterView): Drainer {
  /** By node. */
  let obstacles = new Map<string, string>();
  const forced = new Set<string>();

  /** A pod that tolerates a cordon would come back for ever, so once it has, it stays there unstarted. */
  const mustGo = (node: string): Pod[] =>
    view.podsOn(node).filter((pod) => isWorkload(pod) && (pod.status.phase === 'Running' || !tolerates(pod, CORDON)));

  const isCordoned = (id: string): boolean => view.nodes.objects.get(id)?.spec.unschedulable === true;

  function isEmpty(id: string): boolean {
    const node = view.nodes.objects.get(id);
    // A dead node's pods serve nobody, and no kubelet is there to stop them.
    return !node || !isReady(node) || (isCordoned(id) && !mustGo(id).length);
  }

  async function evict(pod: Pod, found: Map<string, string>): Promise<void> {
    const { name, namespace, uid } = pod.metadata;
    const body = {
      apiVersion: 'policy/v1',
      kind: 'Eviction',
      metadata: { name, namespace },
      deleteOptions: { preconditions: { uid } },
    };
    try {
      await view.client.call('POST', `${podPath(pod)}/eviction`, { body });
    } catch (error) {
      if (!(error instanceof KubeError) || [0, 404, 409].includes(error.status)) throw error;
      const node = pod.spec.nodeName!;
      const reason = `The pod ${keyOf(pod.metadata)} cannot be evicted from ${node}: ${error.causes[0] ?? error.message}`;
      // Of several, always the same one is shown.
      found.set(node, [reason, found.get(node) ?? reason].sort()[0]!);
    }
  }

  return {
    async sync(nodes) {
      const draining = new Set(nodes.flatMap(({ id, service }) => (service === 'draining' ? id : [])));
      for (const id of forced) if (!draining.has(id)) forced.delete(id);
      const found = new Map<string, string>();
      const pods = [...draining].filter((id) => isCordoned(id) && !isEmpty(id)).flatMap(mustGo);
      await view.writeEach(pods, (pod) => (forced.has(pod.spec.nodeName!) ? view.erase(pod) : evict(pod, found)));
      const changed = [...found].some(([id, reason]) => obstacles.get(id) !== reason);
      obstacles = found;
      return changed;
    },
    check(nodeIds, force) {
      const left = nodeIds.filter((id) => !isEmpty(id));
      if (force) for (const id of left) forced.add(id);
      return left.length ? { obstacle: left.map((id) => obstacles.get(id)).find(Boolean) } : undefined;
    },
  };
}
