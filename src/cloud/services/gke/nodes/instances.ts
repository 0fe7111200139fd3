import { ApiError } from '../../../../api/api-error.ts';
import { formatCidr, parseCidr } from '../../../../api/ip-range.ts';
import { parentName, projectOf } from '../../../../api/resource-name.ts';
import { type Node, nodesOf } from '../../../fleet/nodes.ts';
import type { Context } from '../../../kernel/context.ts';
import { digest } from '../../../kernel/ids.ts';
import * as compute from '../../compute/for-clusters.ts';
import { blockKey } from '../../compute/networking/address-keys.ts';
import { nextFree, release } from '../../compute/networking/address-space.ts';
import { clusterOfPool, fleetGroupOf, type NodeGroup, type StoredPool } from '../stored.ts';
import { instanceProperties, nodeTags } from './instance-properties.ts';
import { templateFor } from './node-template.ts';

const HASH_LENGTH = 8;
const EXHAUSTED = 'IP_SPACE_EXHAUSTED';

const zonePath = ({ name }: StoredPool, zone: string | undefined): string =>
  `projects/${projectOf(name)}/zones/${zone}`;

export const managerLink = (pool: StoredPool, { zone, baseName }: NodeGroup): string =>
  compute.linkTo(`${zonePath(pool, zone)}/instanceGroupManagers/${baseName}-grp`);

/** Makes a group's manager in Compute, or points it at what the group now makes its nodes from. Save the pool after. */
export function showGroup(cloud: Context, pool: StoredPool, group: NodeGroup): void {
  const { baseName, shown } = group;
  const properties = instanceProperties(clusterOfPool(cloud, pool).settings, pool.settings, templateFor(pool, group));
  group.shown = digest(baseName + JSON.stringify(properties)).slice(0, HASH_LENGTH);
  const link = managerLink(pool, group);
  if (!shown)
    compute.createNodeGroup(cloud, link, {
      owner: pool.name,
      baseInstanceName: baseName,
      template: { name: baseName, properties },
    });
  else if (shown !== group.shown)
    compute.retargetNodeGroup(cloud, link, { name: baseName.slice(0, -HASH_LENGTH) + group.shown, properties });
}

export function showTarget(cloud: Context, pool: StoredPool, group: NodeGroup): void {
  compute.setNodeGroupTarget(cloud, managerLink(pool, group), group.target);
}

/** Of what changes in place, Compute sees only network tags. */
export function showInPlaceChanges(cloud: Context, pool: StoredPool): void {
  const tags = nodeTags(clusterOfPool(cloud, pool).settings, pool.settings.config!);
  for (const { zone, id } of nodesOf(cloud, fleetGroupOf(pool)))
    compute.setNodeTags(cloud, `${zonePath(pool, zone)}/instances/${id}`, tags);
}

/** A routes-based cluster's range is in no subnetwork, so its nodes hold their blocks themselves. */
function routedBlock(cloud: Context, pool: StoredPool): Pick<Node, 'podRange' | 'claims'> {
  const { name, settings } = clusterOfPool(cloud, pool);
  const range = { ...parseCidr(settings.clusterIpv4Cidr!)!, last: parseCidr(settings.servicesIpv4Cidr!)!.first - 1n };
  const block = nextFree(cloud, name, range, pool.settings.podIpv4CidrSize!);
  if (!block)
    throw new ApiError('RESOURCE_EXHAUSTED', `IP space of '${settings.clusterIpv4Cidr}' is exhausted.`, {
      reason: EXHAUSTED,
    });
  return { podRange: formatCidr(block), claims: [blockKey(name, block)] };
}

/** Makes a node's instance, and gives the addresses that it holds. */
export function createInstance(
  cloud: Context,
  pool: StoredPool,
  group: NodeGroup,
  id: string,
): Pick<Node, 'address' | 'podRange' | 'claims'> {
  try {
    const routed = pool.settings.networkConfig?.podRange ? undefined : routedBlock(cloud, pool);
    const [nic] = compute.addNode(cloud, managerLink(pool, group), id).networkInterfaces ?? [];
    return { address: nic?.networkIP, podRange: nic?.aliasIpRanges?.[0]?.ipCidrRange, ...routed };
  } catch (error) {
    if (!(error instanceof ApiError) || error.reason !== EXHAUSTED) throw error;
    throw new ApiError(error.code, `[${EXHAUSTED}]: Instance '${id}' creation failed: ${error.message}`, {
      reason: EXHAUSTED,
    });
  }
}

export function deleteInstance(
  cloud: Context,
  pool: StoredPool,
  group: NodeGroup,
  { id, claims, podRange }: Node,
): void {
  compute.removeNode(cloud, managerLink(pool, group), id);
  if (claims) release(cloud, { space: parentName(pool.name), block: parseCidr(podRange!)! });
}

export function deleteManager(cloud: Context, pool: StoredPool, group: NodeGroup): void {
  compute.deleteNodeGroup(cloud, managerLink(pool, group));
}
