import { ApiError } from '../../api/api-error.ts';
import { cidrAt, formatCidr, parseCidr } from '../../api/ip-range.ts';
import type { ClusterSpec, NodeSpec } from '../../cloud/kernel/cluster-source.ts';
import { hasStatus } from '../../kube/kube-error.ts';
import type { ClusterView } from './cluster-view.ts';
import type { KubeNode } from './kube-types.ts';
import { digestOf, isOurs, matches, nodeBody, nodeStatus } from './node-object.ts';

const NODES = '/api/v1/nodes';

export interface NodeKeeper {
  /** Makes the cluster's Nodes those of the spec. */
  sync(spec: ClusterSpec): Promise<void>;
  /** Throws if Kubernetes has refused one of them. */
  isInStep(spec: ClusterSpec): boolean;
}

/** Blocks with room for twice a node's pods, less those that are taken. */
function* freeBlocks(ranges: string[], maxPods: number, taken: Set<string | undefined>): Generator<string, undefined> {
  const bits = Math.ceil(Math.log2(2 * maxPods));
  const size = 2n ** BigInt(bits);
  for (const range of ranges.map(parseCidr)) {
    if (range?.family !== 4) continue;
    for (let first = range.first; first + size - 1n <= range.last; first += size) {
      const block = formatCidr(cidrAt(4, first, 32 - bits));
      if (!taken.has(block)) yield block;
    }
  }
}

export function keepNodes(view: ClusterView): NodeKeeper {
  const { client, nodes } = view;
  /** Blocks given out, which the watch may not show yet. */
  const blocks = new Map<string, string | undefined>();
  /** By the digest of the node that was refused. */
  let refusals = new Map<string, string>();

  const outOfStep = (spec: ClusterSpec): NodeSpec[] =>
    spec.nodes.filter((node) => !matches(nodes.objects.get(node.id), node));

  function strays(spec: ClusterSpec): KubeNode[] {
    const wanted = new Set(spec.nodes.map(({ id }) => id));
    return [...nodes.objects.values()].filter((node) => isOurs(node) && !wanted.has(node.metadata.name));
  }

  function assignBlocks(podRanges: string[], coming: NodeSpec[]): void {
    const lacking = coming.filter(({ id, podRange }) => !podRange && !blocks.get(id) && !nodes.objects.has(id));
    if (!lacking[0]) return;
    const taken = new Set([...blocks.values(), ...Array.from(nodes.objects.values(), ({ spec }) => spec.podCIDR)]);
    const free = freeBlocks(podRanges, lacking[0].capacity.pods!, taken);
    for (const { id } of lacking) blocks.set(id, free.next().value);
  }

  async function write(spec: NodeSpec): Promise<void> {
    const status = nodeStatus(spec);
    if (nodes.objects.has(spec.id)) {
      const node = await client.call<KubeNode>('PATCH', `${NODES}/${spec.id}/status`, { body: { status } });
      nodes.put(await client.call('PATCH', `${NODES}/${spec.id}`, { body: nodeBody(spec, node) }));
      return;
    }
    const body = nodeBody(spec);
    const fixed = { podCIDR: spec.podRange ?? blocks.get(spec.id), providerID: spec.providerId };
    await client.call('POST', NODES, { body: { ...body, spec: { ...body.spec, ...fixed }, status } });
  }

  async function remove({ metadata: { name } }: KubeNode): Promise<void> {
    await client.call('DELETE', `${NODES}/${name}`);
    blocks.delete(name);
    // Kubernetes would collect them itself, but only after most of a minute.
    await Promise.all(view.podsOn(name).map(view.erase));
  }

  return {
    async sync(spec) {
      await view.writeEach(strays(spec), remove);
      const due = outOfStep(spec);
      assignBlocks(spec.podRanges, due);
      const refused = new Map<string, string>();
      await view.writeEach(due, (node) =>
        write(node).catch((error: unknown) => {
          if (!hasStatus(error, 400, 403, 422)) throw error;
          refused.set(digestOf(node), `Kubernetes refuses the node ${node.id}: ${error.message}`);
        }),
      );
      refusals = refused;
    },
    isInStep(spec) {
      const due = outOfStep(spec);
      const refusal = due.map((node) => refusals.get(digestOf(node))).find(Boolean);
      if (refusal) throw new ApiError('FAILED_PRECONDITION', refusal);
      return !due.length && !strays(spec).length;
    },
  };
}
