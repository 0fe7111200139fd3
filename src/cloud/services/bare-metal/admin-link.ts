import type { Context } from '../../kernel/context.ts';
import { usersIn } from '../../kernel/references.ts';
import { ADMIN_CLUSTER, adminKey, managedKey, type Resource, USER_CLUSTER } from './resources.ts';

/** The admin cluster that has a membership, whether that names its project by id or by number. */
export function adminWith(cloud: Context, membership: string | undefined): Resource | undefined {
  if (!membership) return undefined;
  return usersIn(cloud, ADMIN_CLUSTER.collection, adminKey(cloud.projects.withNumber(membership)))[0];
}

/** The user clusters that an admin cluster manages, or just the one that has a local name. */
export function userClustersOf(cloud: Context, membership: string | undefined, localName?: string): Resource[] {
  if (!membership) return [];
  const spellings = new Set([cloud.projects.withId(membership), cloud.projects.withNumber(membership)]);
  return [...spellings].flatMap((spelling) => usersIn(cloud, USER_CLUSTER.collection, managedKey(spelling, localName)));
}
