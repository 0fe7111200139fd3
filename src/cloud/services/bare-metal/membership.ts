import { locationOf, projectOf, shortName } from '../../../api/resource-name.ts';
import type { Context } from '../../kernel/context.ts';
import { joinFleet, leaveFleet, memberships } from '../hub/fleet-membership.ts';
import { ADMIN_CLUSTER, type Resource, typeOf } from './resources.ts';

const linkTo = (name: string): string => `//gkeonprem.googleapis.com/${name}`;

/** Registers a cluster in its own project and region, and gives its membership's name. */
export function join(cloud: Context, name: string): string {
  return joinFleet(cloud, {
    project: projectOf(name),
    location: locationOf(name),
    id: shortName(name),
    clusterLink: linkTo(name),
    kind: 'bare-metal',
    adminCluster: typeOf(name) === ADMIN_CLUSTER,
  });
}

export function leave(cloud: Context, { name, fleet }: Resource): void {
  if (fleet?.membership) leaveFleet(cloud, fleet.membership, linkTo(name));
}

/** Points the membership that a cluster has kept at the name that it is now enrolled under. */
export function relink(cloud: Context, { name, fleet }: Resource): void {
  const membership = cloud.store.get(memberships, cloud.projects.withId(fleet?.membership ?? ''));
  if (!membership?.endpoint?.onPremCluster) return;
  membership.endpoint.onPremCluster.resourceLink = linkTo(name);
  cloud.store.put(memberships, membership.name, membership);
}
