import {
  controlPlaneGroup,
  type Node,
  nodeKey,
  nodes,
  nodesOf,
  nodesOfCluster,
  removeNode,
  saveNode,
} from '../../fleet/nodes.ts';
import type { Context } from '../../kernel/context.ts';
import { usersIn } from '../../kernel/references.ts';
import { type MachineGroup, machineGroups, machinesOf } from './machine-groups.ts';
import { clusterNameOf, fleetKey, NODE_POOL, type Resource, typeOf } from './resources.ts';

/** A bare-metal node always has an address: that is all that the API knows of a machine. */
export type MetalNode = Node & { address: string };

const seatKey = (name: string, address: string): string => `bare-metal-node:${clusterNameOf(name)}/${address}`;

export function groupKey(name: string, purpose: MachineGroup['purpose']): string {
  if (purpose === 'workers') return fleetKey(name);
  return purpose === 'control-plane' ? controlPlaneGroup(fleetKey(name)) : `${fleetKey(name)}/loadBalancerNodes`;
}

/** The groups of a pool, or those of a cluster apart from its pools, in the order that they upgrade. */
export function ownGroups(name: string): string[] {
  if (typeOf(name) === NODE_POOL) return [groupKey(name, 'workers')];
  return [groupKey(name, 'control-plane'), groupKey(name, 'load-balancer')];
}

export function ownNodes(cloud: Context, name: string): MetalNode[] {
  return ownGroups(name).flatMap((group) => nodesOf(cloud, group) as MetalNode[]);
}

/** The nodes of a pool, or those of a cluster with its pools. */
export function allNodes(cloud: Context, name: string): MetalNode[] {
  return typeOf(name) === NODE_POOL ? ownNodes(cloud, name) : (nodesOfCluster(cloud, fleetKey(name)) as MetalNode[]);
}

/** The node at an address in a resource's cluster. */
export function nodeAt(cloud: Context, name: string, address: string): Node | undefined {
  return usersIn(cloud, nodes, seatKey(name, address))[0];
}

/** The same node, once its cluster has another name. */
export function renameNode(node: MetalNode, from: string, to: string): MetalNode {
  const group = node.group.replace(from, () => to);
  return { ...node, cluster: fleetKey(to), group, claims: [seatKey(to, node.address)] };
}

function wantedNodes(resource: Resource, version: string): MetalNode[] {
  const { name } = resource;
  const byAddress = new Map<string, MetalNode>();
  for (const { purpose, config } of machineGroups(resource)) {
    for (const { nodeIp: address = '', labels } of config.nodeConfigs ?? []) {
      // A control plane machine that also balances load is one node.
      if (byAddress.has(address)) continue;
      byAddress.set(address, {
        cluster: fleetKey(clusterNameOf(name)),
        group: groupKey(name, purpose),
        id: `node-${address.replaceAll('.', '-')}`,
        role: purpose === 'control-plane' ? purpose : 'worker',
        state: 'provisioning',
        version,
        address,
        labels: { ...config.labels, ...labels },
        claims: [seatKey(name, address)],
      });
    }
  }
  return [...byAddress.values()];
}

/** Takes a resource's new machines at once, so that nothing else in the cluster can while they are set up. */
export function reserveNodes(cloud: Context, resource: Resource, version: string): void {
  const held = new Set(ownNodes(cloud, resource.name).map(({ address }) => address));
  for (const node of wantedNodes(resource, version)) if (!held.has(node.address)) saveNode(cloud, node);
}

/** The nodes that a resource holds and no longer lists. */
export function unlistedNodes(cloud: Context, resource: Resource): MetalNode[] {
  const listed = new Set(machinesOf(resource));
  return ownNodes(cloud, resource.name).filter(({ address }) => !listed.has(address));
}

/** Leaves a resource with just the nodes that it lists, none of them half way through anything. */
export function settleNodes(cloud: Context, resource: Resource, version: string): void {
  const wanted = new Map(wantedNodes(resource, version).map((node) => [nodeKey(node), node]));
  const held = new Map<string, MetalNode>();
  for (const node of ownNodes(cloud, resource.name)) {
    held.set(node.address, node);
    if (!wanted.has(nodeKey(node))) removeNode(cloud, node);
  }
  for (const node of wanted.values()) {
    const old = held.get(node.address) ?? node;
    const inMaintenance = old.state === 'draining' || old.state === 'drained';
    saveNode(cloud, { ...node, version: old.version, down: old.down, state: inMaintenance ? old.state : 'ready' });
  }
}
