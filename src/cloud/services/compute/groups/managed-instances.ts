import { ApiError } from '../../../../api/api-error.ts';
import type { FixedOrPercent, Instance } from '../../../../api/generated/compute.beta.ts';
import { shortName } from '../../../../api/resource-name.ts';
import type { Context } from '../../../kernel/context.ts';
import { uuid } from '../../../kernel/ids.ts';
import type { Stored } from '../conventions/identity.ts';
import { instances, type Manager, managers, templates } from '../conventions/kinds.ts';
import { linkTo, pathOf, placeOf, projectIn } from '../conventions/links.ts';
import { find, get, newIdentity, save } from '../conventions/resources.ts';
import { createInstance, destroyInstance } from '../machines/instances.ts';
import { instanceFrom } from '../machines/templates.ts';
import { join, type Member, membersOf } from './members.ts';

export const sizeOf = ({ instancesByTemplate }: Manager): number =>
  Object.values(instancesByTemplate).reduce((total, count) => total + count, 0);

export function zonesOfManager({ zone, distributionPolicy }: Manager): string[] {
  return zone ? [shortName(zone)] : distributionPolicy!.zones!.map((one) => shortName(one.zone!));
}

export const calculated = ({ fixed, percent = 0 }: FixedOrPercent, whole: number): number =>
  fixed ?? Math.round((percent * whole) / 100);

/** How many instances each version should have. The one that names no size takes the rest. */
export function versionTargets({ versions = [], targetSize = 0 }: Manager): number[] {
  const sized = versions.map(
    (version) => version.targetSize && Math.min(targetSize, calculated(version.targetSize, targetSize)),
  );
  const rest = targetSize - sized.reduce((total: number, size) => total + (size ?? 0), 0);
  return sized.map((size) => size ?? rest);
}

/** How many more instances a template has than it should. */
export function surplusOf(manager: Manager, template: string): number {
  const wanted = versionTargets(manager).filter((_, at) => manager.versions![at]!.instanceTemplate === template);
  return (manager.instancesByTemplate[template] ?? 0) - wanted.reduce((total, size) => total + size, 0);
}

function nextTemplate(manager: Manager): string {
  const links = manager.versions!.map(({ instanceTemplate }) => instanceTemplate!);
  return links.find((link) => surplusOf(manager, link) < 0) ?? links[0]!;
}

export const instancePath = (manager: Stored<Manager>, zone: string, name: string): string =>
  `projects/${projectIn(manager.selfLink)}/zones/${zone}/instances/${name}`;

/** Makes one instance of a managed group. `adjust` may change the body that the template gives. */
export function addManaged(
  cloud: Context,
  manager: Stored<Manager>,
  path: string,
  { template = nextTemplate(manager), adjust }: { template?: string; adjust?: (body: Instance) => void } = {},
): Stored<Instance> {
  const source = get(cloud, templates, template);
  const body = instanceFrom(source, placeOf(path));
  const { labels, metadata } = manager.allInstancesConfig?.properties ?? {};
  const added = {
    ...metadata,
    'instance-template': cloud.projects.withNumber(pathOf(template)),
    'created-by': cloud.projects.withNumber(pathOf(manager.selfLink)),
  };
  const kept = body.metadata?.items?.filter(({ key = '' }) => !Object.hasOwn(added, key)) ?? [];
  body.metadata = { items: [...kept, ...Object.entries(added).map(([key, value]) => ({ key, value }))] };
  body.labels = { ...body.labels, ...labels };
  adjust?.(body);
  const instance = createInstance(cloud, { ...body, ...newIdentity(cloud, instances, path) }, 'RUNNING');
  join(cloud, { group: manager.instanceGroup!, instance: instance.selfLink, template });
  return instance;
}

export function removeManaged(cloud: Context, { instance }: Member): void {
  destroyInstance(cloud, get(cloud, instances, instance));
}

/** A manager's calls succeed even when it cannot make an instance. It keeps the error, for `listErrors`. */
export function tryToAdd(
  cloud: Context,
  manager: Stored<Manager>,
  ...rest: [string, Parameters<typeof addManaged>[3]?]
): boolean {
  try {
    addManaged(cloud, manager, ...rest);
    return true;
  } catch (error) {
    if (!(error instanceof ApiError)) throw error;
    manager.lastError = {
      error: { code: error.reason ?? error.code, message: error.message },
      instanceActionDetails: { action: 'CREATING', instance: linkTo(rest[0]) },
      timestamp: new Date(cloud.now).toISOString(),
    };
    save(cloud, managers, manager);
    return false;
  }
}

/** Replaces an instance with one of the same name. A node keeps its addresses, which its cluster knows it by. */
export function recreate(cloud: Context, manager: Stored<Manager>, member: Member): void {
  const { networkInterfaces } = get(cloud, instances, member.instance);
  removeManaged(cloud, member);
  const adjust = (body: Instance): void => void (body.networkInterfaces = networkInterfaces);
  tryToAdd(cloud, manager, pathOf(member.instance), manager.owner ? { adjust } : {});
}

function freeName(cloud: Context, manager: Stored<Manager>, zone: string): string {
  for (;;) {
    const suffix = (Number.parseInt(uuid().slice(0, 8), 16) % 36 ** 4).toString(36).padStart(4, '0');
    const path = instancePath(manager, zone, `${manager.baseInstanceName}-${suffix}`);
    if (!find(cloud, instances, path)) return path;
  }
}

function membersByZone(cloud: Context, manager: Manager): [zone: string, members: Member[]][] {
  const all = membersOf(cloud, manager.instanceGroup!);
  return zonesOfManager(manager).map((zone) => [zone, all.filter(({ instance }) => placeOf(instance) === zone)]);
}

/** Makes and deletes instances, evenly across zones, until a group is as its manager says. */
export function converge(cloud: Context, manager: Stored<Manager>): void {
  const target = manager.targetSize ?? 0;
  manager.lastError = undefined;
  save(cloud, managers, manager);
  const zones = membersByZone(cloud, manager);
  while (sizeOf(manager) > target) {
    const [, fullest] = zones.toSorted(([, a], [, b]) => b.length - a.length)[0]!;
    removeManaged(cloud, fullest.pop()!);
  }
  if (manager.updatePolicy?.type === 'PROACTIVE') {
    for (const member of zones.flatMap(([, members]) => members))
      if (surplusOf(manager, member.template!) > 0) recreate(cloud, manager, member);
  }
  const sizes = zones.map(([zone, members]) => ({ zone, size: members.length }));
  while (sizeOf(manager) < target) {
    const emptiest = sizes.toSorted((a, b) => a.size - b.size)[0]!;
    if (!tryToAdd(cloud, manager, freeName(cloud, manager, emptiest.zone))) return;
    emptiest.size++;
  }
}
