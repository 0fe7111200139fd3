import type { Membership, MembershipEndpoint } from '../../../api/generated/gkehub.v1.ts';
import { toTimestamp } from '../../../api/time.ts';
import type { Context } from '../../kernel/context.ts';
import { digest, uuid } from '../../kernel/ids.ts';
import { defineCollection, keyOf } from '../../kernel/store/collection.ts';
import { deletePolicy } from '../iam/iam-policy.ts';

export type StoredMembership = Membership & { name: string };

/** By name, with the project as an id. */
export const memberships = defineCollection<StoredMembership>({ id: 'hub/memberships', noun: 'membership' });

export const MAX_MEMBERSHIP_ID = 63;

export interface FleetMember {
  /** The fleet's host project: an id or a number, with or without `projects/`. */
  project: string;
  /** The membership's location, such as `global`. */
  location: string;
  /** The id that the membership should have if that is free. */
  id: string;
  /** Such as `//edgecontainer.googleapis.com/projects/P/locations/L/clusters/C`. */
  clusterLink: string;
  kind: 'edge' | 'gke' | 'bare-metal';
  /** For bare metal. */
  adminCluster?: boolean;
}

function endpointOf({ kind, clusterLink: resourceLink, adminCluster }: FleetMember): MembershipEndpoint {
  if (kind === 'edge') return { edgeCluster: { resourceLink } };
  if (kind === 'gke') return { gkeCluster: { resourceLink } };
  return { onPremCluster: { resourceLink, adminCluster, clusterType: adminCluster ? undefined : 'USER' } };
}

function linkedCluster({ endpoint = {} }: Membership): string | undefined {
  const { gkeCluster, edgeCluster, onPremCluster, multiCloudCluster, applianceCluster } = endpoint;
  return (gkeCluster ?? edgeCluster ?? onPremCluster ?? multiCloudCluster ?? applianceCluster)?.resourceLink;
}

export function newMembership(cloud: Context, name: string, settings: Membership): StoredMembership {
  const time = toTimestamp(cloud.now);
  return { state: { code: 'READY' }, ...settings, name, createTime: time, updateTime: time, uniqueId: uuid() };
}

export function removeMembership(cloud: Context, name: string): void {
  cloud.store.delete(memberships, name);
  deletePolicy(cloud, keyOf(memberships, name));
}

/**
 * Registers a cluster, and gives its membership's name with the project as a number. Joining again changes nothing.
 * Where another cluster has the id, this one gets a suffix.
 */
export function joinFleet(cloud: Context, member: FleetMember): string {
  const project = cloud.projects.require(member.project.replace(/^projects\//, ''));
  cloud.projects.add(project.id);
  for (let attempt = 0; ; attempt++) {
    const suffix = attempt ? `-${digest(`${member.clusterLink} ${attempt}`).slice(0, 8)}` : '';
    const id = member.id.slice(0, MAX_MEMBERSHIP_ID - suffix.length) + suffix;
    const name = `projects/${project.id}/locations/${member.location}/memberships/${id}`;
    const holder = cloud.store.get(memberships, name);
    if (holder && linkedCluster(holder) !== member.clusterLink) continue;
    if (!holder) {
      const endpoint = { ...endpointOf(member), googleManaged: true };
      cloud.store.put(memberships, name, newMembership(cloud, name, { endpoint, externalId: uuid() }));
    }
    return cloud.projects.withNumber(name);
  }
}

/** Removes a cluster's membership. With its link given, one that has since passed to another cluster is left alone. */
export function leaveFleet(cloud: Context, name: string, clusterLink?: string): void {
  const membership = cloud.store.get(memberships, cloud.projects.withId(name));
  if (!membership?.endpoint?.googleManaged || (clusterLink && linkedCluster(membership) !== clusterLink)) return;
  removeMembership(cloud, membership.name);
}
