import { shortName } from '../../../../api/resource-name.ts';
import type { Context } from '../../../kernel/context.ts';
import { usersIn } from '../../../kernel/references.ts';
import { defineCollection } from '../../../kernel/store/collection.ts';
import { groups, managers } from '../conventions/kinds.ts';
import { pathOf, placeOf } from '../conventions/links.ts';
import { get, save } from '../conventions/resources.ts';

/** One instance in one group. Each is stored apart, so that a change costs the same in a group of any size. */
export interface Member {
  group: string;
  instance: string;
  /** In a managed group, what the instance was made from. */
  template?: string;
}

const instanceKey = (instance: string): string => `compute-member:${pathOf(instance)}`;

const members = defineCollection<Member>({
  id: 'compute/members',
  noun: 'member',
  uses: ({ instance }) => [instanceKey(instance)],
});

const keyOfMember = (group: string, instance: string): string =>
  `${pathOf(group)}/${shortName(instance)} ${placeOf(instance)}`;

/** A managed group and its manager have the same name. */
export const managerOf = (group: string): string =>
  group.replace(/\/instanceGroups\/(?=[^/]+$)/, '/instanceGroupManagers/');

export function findMember(cloud: Context, group: string, instance: string): Member | undefined {
  const member = cloud.store.get(members, keyOfMember(group, instance));
  return member && pathOf(member.instance) === pathOf(instance) ? member : undefined;
}

/** A group's members in order of name, from after a key. */
export function scanMembers(cloud: Context, group: string, after = ''): Iterable<[string, Member]> {
  return cloud.store.scan(members, `${pathOf(group)}/`, after);
}

export const membersOf = (cloud: Context, group: string): Member[] => cloud.store.list(members, `${pathOf(group)}/`);

export const membershipsOf = (cloud: Context, instance: string): Member[] =>
  usersIn(cloud, members, instanceKey(instance));

function count(cloud: Context, { group: link, template }: Member, change: 1 | -1): void {
  const group = get(cloud, groups, link);
  group.size = (group.size ?? 0) + change;
  save(cloud, groups, group);
  if (!template) return;
  const manager = get(cloud, managers, managerOf(link));
  const counts = manager.instancesByTemplate;
  counts[template] = (counts[template] ?? 0) + change;
  if (!counts[template]) delete counts[template];
  save(cloud, managers, manager);
}

export function join(cloud: Context, member: Member): void {
  cloud.store.put(members, keyOfMember(member.group, member.instance), member);
  count(cloud, member, 1);
}

export function leave(cloud: Context, member: Member): void {
  cloud.store.delete(members, keyOfMember(member.group, member.instance));
  count(cloud, member, -1);
}

export function leaveAllGroups(cloud: Context, instance: string): void {
  for (const member of membershipsOf(cloud, instance)) leave(cloud, member);
}
