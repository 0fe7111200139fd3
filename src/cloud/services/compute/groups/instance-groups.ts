import type {
  Instance,
  InstanceGroup,
  InstanceGroupsAddInstancesRequest as Listed,
  InstanceGroupsListInstancesRequest,
  InstanceWithNamedPorts,
  NamedPort,
} from '../../../../api/generated/compute.beta.ts';
import type { Context } from '../../../kernel/context.ts';
import { checkBetween, checkName, checkOneOf } from '../conventions/checks.ts';
import { checkFingerprint, inUse, invalidValue, refusal, required } from '../conventions/errors.ts';
import type { Stored } from '../conventions/identity.ts';
import { groups, instances, managers, networks } from '../conventions/kinds.ts';
import { pathOf, placeOf, scopeOf } from '../conventions/links.ts';
import { type ComputeRequest, computePage } from '../conventions/lists.ts';
import type { ResourceApi } from '../conventions/resource-api.ts';
import { find, get, referenced, remove, save } from '../conventions/resources.ts';
import { findMember, join, leave, managerOf, membersOf, scanMembers } from './members.ts';

type Group = Stored<InstanceGroup>;

export function checkNamedPorts(ports: NamedPort[] = []): void {
  for (const [at, { name, port }] of ports.entries()) {
    checkName(`resource.namedPorts[${at}].name`, name);
    checkBetween(`resource.namedPorts[${at}].port`, port ?? 0, 1, 65_535);
  }
}

/** Each instance that a request to change an unmanaged group names, with the field that names it. */
function* named(cloud: Context, group: Group, body: Listed): Generator<[field: string, Stored<Instance>]> {
  if (find(cloud, managers, managerOf(group.selfLink)))
    throw invalidValue('instanceGroup', group.name, 'The members of a managed group are changed through its manager.');
  for (const [at, { instance }] of required('resource.instances', body.instances).entries()) {
    const field = `resource.instances[${at}].instance`;
    yield [field, referenced(cloud, instances, group.selfLink, field, instance)];
  }
}

function addInstances(cloud: Context, group: Group, body: Listed): void {
  for (const [field, { selfLink, networkInterfaces }] of named(cloud, group, body)) {
    const [path, zone] = [pathOf(selfLink), placeOf(group.selfLink)];
    if (scopeOf(selfLink) !== scopeOf(group.selfLink))
      throw invalidValue(field, path, `The instance must be in the group's project and zone, ${zone}.`);
    if (findMember(cloud, group.selfLink, selfLink))
      throw refusal('memberAlreadyExists', `Resource '${path}' is already a member of '${pathOf(group.selfLink)}'.`);
    const nic = networkInterfaces![0]!;
    group.network ??= nic.network;
    if (!group.size) group.subnetwork = nic.subnetwork;
    for (const [key, reason] of [
      ['network', 'wrongNetwork'],
      ['subnetwork', 'wrongSubnetwork'],
    ] as const) {
      if (nic[key] === group[key]) continue;
      const [wanted, actual] = [pathOf(group[key]!), pathOf(nic[key]!)];
      throw refusal(
        reason,
        `Resource '${path}' is expected to be in the ${key} '${wanted}' but is in the ${key} '${actual}'.`,
      );
    }
    join(cloud, { group: group.selfLink, instance: selfLink });
  }
}

function removeInstances(cloud: Context, group: Group, body: Listed): void {
  for (const [, { selfLink }] of named(cloud, group, body)) {
    const member = findMember(cloud, group.selfLink, selfLink);
    if (!member)
      throw refusal('memberNotFound', `Resource '${pathOf(selfLink)}' is not a member of '${pathOf(group.selfLink)}'.`);
    leave(cloud, member);
  }
}

function listInstances(
  cloud: Context,
  { selfLink, namedPorts, region }: Group,
  { instanceState = 'ALL' }: InstanceGroupsListInstancesRequest,
  request: ComputeRequest,
): object {
  checkOneOf('instanceState', instanceState, ['ALL', 'RUNNING']);
  if (request.orderBy) throw invalidValue('orderBy', request.orderBy, 'This method cannot order its results.');
  function* source(after: string): Generator<[string, InstanceWithNamedPorts]> {
    for (const [key, { instance }] of scanMembers(cloud, selfLink, after)) {
      const { status } = get(cloud, instances, instance);
      if (instanceState === 'ALL' || status === 'RUNNING') yield [key, { instance, status, namedPorts }];
    }
  }
  return {
    kind: region ? 'compute#regionInstanceGroupsListInstances' : 'compute#instanceGroupsListInstances',
    id: `${pathOf(selfLink)}/listInstances`,
    selfLink: `${selfLink}/listInstances`,
    ...computePage(cloud, 'InstanceWithNamedPorts', request, source, 'patterns'),
  };
}

export const groupApi: ResourceApi<InstanceGroup> = {
  kind: groups,
  services: { InstanceGroups: 'zones', RegionInstanceGroups: 'regions' },
  outputs: ['size', 'subnetwork'],
  insert(cloud, draft) {
    checkNamedPorts(draft.namedPorts);
    const network = draft.network && referenced(cloud, networks, draft.selfLink, 'resource.network', draft.network);
    save(cloud, groups, { ...draft, network: network ? network.selfLink : undefined, size: 0 });
  },
  checkDelete(cloud, { selfLink }) {
    if (find(cloud, managers, managerOf(selfLink)))
      throw inUse(groups.noun, pathOf(selfLink), pathOf(managerOf(selfLink)));
  },
  delete(cloud, { selfLink }) {
    for (const member of membersOf(cloud, selfLink)) leave(cloud, member);
    remove(cloud, groups, selfLink);
  },
  changes: {
    AddInstances: addInstances,
    RemoveInstances: removeInstances,
    SetNamedPorts(_cloud, group, { namedPorts, fingerprint }: InstanceGroup) {
      checkFingerprint(fingerprint, group.fingerprint, 'named ports');
      checkNamedPorts(namedPorts);
      group.namedPorts = namedPorts;
    },
  },
  reads: { ListInstances: listInstances },
};
