import type { InstanceGroup, Subnetwork } from '../../../api/generated/compute.beta.ts';
import { isObject, type JsonObject } from '../../../api/json.ts';
import { relativeName, shortName } from '../../../api/resource-name.ts';
import type { MethodId } from '../../../api/transport.ts';
import type { Context } from '../../kernel/context.ts';
import { type Survey, takeAsSettled } from '../../kernel/survey.ts';
import { identityAt, type Stored } from './conventions/identity.ts';
import * as kinds from './conventions/kinds.ts';
import { linkTo, pathOf, placeOf, projectIn } from './conventions/links.ts';
import { find, save, startWithoutDefaults } from './conventions/resources.ts';
import { join } from './groups/members.ts';
import { withNetworkDefaults, withSubnetDefaults } from './networking/network-parts.ts';

const HOST = 'compute';
/** The states of instances and disks that end by themselves, under the state in which each ends. */
const PASSING: Record<string, string[]> = {
  RUNNING: ['PENDING', 'PROVISIONING', 'STAGING', 'REPAIRING'],
  TERMINATED: ['PENDING_STOP', 'STOPPING', 'SUSPENDING'],
  READY: ['CREATING', 'RESTORING', 'DELETING'],
};
/** For a subnet whose own range is not known. */
const ASSUMED_RANGE = '240.0.0.0/12';

const LISTS = new Map<kinds.Kind<object>, MethodId>([
  [kinds.networks, 'compute.beta/Networks.List'],
  [kinds.subnetworks, 'compute.beta/Subnetworks.AggregatedList'],
  [kinds.addresses, 'compute.beta/Addresses.AggregatedList'],
  [kinds.instances, 'compute.beta/Instances.AggregatedList'],
  [kinds.managers, 'compute.beta/InstanceGroupManagers.AggregatedList'],
  [kinds.groups, 'compute.beta/InstanceGroups.AggregatedList'],
  [kinds.templates, 'compute.beta/InstanceTemplates.List'],
  [kinds.disks, 'compute.beta/Disks.AggregatedList'],
  [kinds.images, 'compute.beta/Images.List'],
  [kinds.firewalls, 'compute.beta/Firewalls.List'],
  [kinds.routers, 'compute.beta/Routers.AggregatedList'],
]);

/** What a node group's manager, its instances and their disks have in common: the zone, and the start of their names. */
export const nodeGroupKey = (link: string): string => `${placeOf(link)}/${shortName(link).replace(/-[^-]+$/, '')}`;

/** A project's resources of one kind, with links as they are stored here. Undefined if they cannot be listed. */
export async function listCompute<T>(
  survey: Survey,
  kind: kinds.Kind<T>,
  project: string,
): Promise<Stored<T>[] | undefined> {
  const method = LISTS.get(kind as kinds.Kind<object>)!;
  const pages = (await survey.pages(`the ${kind.plural} of ${project}`, method, { project })) as
    | JsonObject[]
    | undefined;
  const found = pages?.flatMap(({ items = [] }) =>
    isObject(items) ? Object.values(items).flatMap((scope) => (scope as JsonObject)[kind.plural] ?? []) : items,
  );
  const relinked =
    found && JSON.stringify(found).replace(/"https:\/\/\w+\.googleapis\.com\/compute\/\w+\//g, `"${linkTo('')}`);
  return relinked === undefined ? undefined : (JSON.parse(relinked) as Stored<T>[]);
}

/** Makes sure of a subnet, its network and some of its ranges, where only their users could be read. Says if it had to. */
export function assumeSubnet(
  cloud: Context,
  path: string,
  { network = '', secondaryIpRanges = [] }: Subnetwork,
): boolean {
  if (!find(cloud, kinds.networks, network))
    save(
      cloud,
      kinds.networks,
      withNetworkDefaults({ ...identityAt('Network', network), autoCreateSubnetworks: false }),
    );
  const known = find(cloud, kinds.subnetworks, path);
  const had = known?.secondaryIpRanges ?? [];
  const missing = secondaryIpRanges.filter(({ rangeName }) => !had.some((range) => range.rangeName === rangeName));
  if (known && !missing.length) return false;
  const subnet =
    known ??
    withSubnetDefaults({ ...identityAt('Subnetwork', path), network: linkTo(network), ipCidrRange: ASSUMED_RANGE });
  save(cloud, kinds.subnetworks, { ...subnet, secondaryIpRanges: [...had, ...missing] });
  return true;
}

async function loadMembers(survey: Survey, group: Stored<InstanceGroup>): Promise<void> {
  const { selfLink, name: instanceGroup } = group;
  const request = { project: projectIn(selfLink), zone: placeOf(selfLink), instanceGroup };
  const pages = await survey.pages(`the members of ${pathOf(selfLink)}`, 'compute.beta/InstanceGroups.ListInstances', {
    ...request,
    instanceGroupsListInstancesRequestResource: { instanceState: 'ALL' },
  });
  survey.store(pathOf(selfLink), (cloud) => {
    save(cloud, kinds.groups, { ...group, size: 0 });
    for (const { instance = '' } of pages?.flatMap(({ items = [] }) => items) ?? [])
      join(cloud, { group: selfLink, instance: linkTo(relativeName(instance)) });
  });
}

function settle(survey: Survey, path: string, resource: { status?: string }): void {
  const [settled] = Object.entries(PASSING).find(([, states]) => states.includes(resource.status ?? '')) ?? [];
  if (settled && takeAsSettled(survey, path, resource.status, PASSING[settled]!)) resource.status = settled;
}

async function loadProject(survey: Survey, project: string): Promise<void> {
  const wanted = new Set(survey.wanted(HOST).filter((name) => projectIn(name) === project));
  const plurals = new Set([...wanted].map((name) => name.split('/').at(-2)));
  const any = (...sorts: kinds.Kind<object>[]): boolean => sorts.some(({ plural }) => plurals.has(plural));
  const needed = [
    kinds.networks,
    kinds.subnetworks,
    kinds.addresses,
    kinds.instances,
    ...(any(kinds.instances, kinds.disks, kinds.templates) ? [kinds.disks, kinds.templates, kinds.images] : []),
    ...(any(kinds.networks) ? [kinds.firewalls, kinds.routers] : []),
  ] as kinds.Kind<object>[];
  const lists = await Promise.all(needed.map((kind) => listCompute(survey, kind, project)));
  if (lists[0]) survey.store(`projects/${project}`, (cloud) => startWithoutDefaults(cloud, project));

  for (const [at, kind] of needed.entries()) {
    for (const resource of lists[at] ?? []) {
      const path = pathOf(resource.selfLink);
      if (survey.covered.has(nodeGroupKey(path))) continue;
      if (wanted.has(path)) settle(survey, path, resource as { status?: string });
      survey.store(path, (cloud) => save(cloud, kind, resource));
    }
  }
  const groups = any(kinds.groups) ? await listCompute(survey, kinds.groups, project) : [];
  const touched = groups?.filter(({ selfLink }) => wanted.has(pathOf(selfLink))) ?? [];
  await Promise.all(touched.map((group) => loadMembers(survey, group)));
}

/** Reads whole projects' networks and instances, as any of those may hold an address that is needed. */
export async function loadCompute(survey: Survey): Promise<void> {
  await Promise.all(survey.projects(HOST).map((project) => loadProject(survey, project)));
}
