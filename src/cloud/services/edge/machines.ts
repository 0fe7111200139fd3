import { ApiError } from '../../../api/api-error.ts';
import type { ListMachinesRequest, ListMachinesResponse, Machine } from '../../../api/generated/edgecontainer.v1.ts';
import { locationOf, projectOf, shortName } from '../../../api/resource-name.ts';
import { nodesByMachine } from '../../fleet/machines.ts';
import { type Node, nodeKey } from '../../fleet/nodes.ts';
import type { Context } from '../../kernel/context.ts';
import { isDown } from '../../kernel/faults/fault.ts';
import { fromItems, listPage } from '../../kernel/methods/list-page.ts';
import type { EdgeZone } from '../../world/edge-world.ts';
import { edgeType } from './edge-api.ts';
import { defaultVersion } from './releases.ts';
import { regionOf, zonesIn } from './zones.ts';

export type ZoneMachine = Machine & { name: string };

/** gcloud shows these two. */
const HARDWARE = { '/cpu': '32', '/ram_mb': '131072' };

/** A zone's machines as the world has them, before any hosts a node. */
export function machinesIn(project: string, zone: EdgeZone): ZoneMachine[] {
  const prefix = `projects/${project}/locations/${regionOf(zone)}/machines/`;
  return zone.machines.map(({ name, labels, disabled }) => ({
    name: prefix + name,
    zone: zone.name,
    labels: { ...HARDWARE, ...labels },
    disabled,
  }));
}

export const hostedNodeName = (node: Node): string => nodeKey(node).replace(/^[^:]*:/, '');

function withNodes(cloud: Context, machines: ZoneMachine[], prefix: string): ZoneMachine[] {
  const hosted = nodesByMachine(cloud, prefix);
  const idle = defaultVersion(cloud);
  return machines.map((machine) => {
    const [node] = hosted.get(machine.name) ?? [];
    const disabled = machine.disabled || isDown(cloud, 'MACHINE', machine.name);
    return { ...machine, disabled, hostedNode: node && hostedNodeName(node), version: node?.version ?? idle };
  });
}

export function machinesUnder(cloud: Context, parent: string): ZoneMachine[] {
  const [project, region] = [projectOf(parent), locationOf(parent)];
  const machines = zonesIn(cloud, project, region).flatMap((zone) => machinesIn(project, zone));
  return withNodes(cloud, machines, region === '-' ? `projects/${project}/` : `${parent}/`);
}

export function listMachines(cloud: Context, request: ListMachinesRequest): ListMachinesResponse {
  const { items, nextPageToken } = listPage(
    edgeType('Machine'),
    request,
    fromItems(machinesUnder(cloud, request.parent!)),
  );
  return { machines: items, nextPageToken };
}

export function getMachine(cloud: Context, { name = '' }: { name?: string }): Machine {
  const project = projectOf(name);
  const zone = zonesIn(cloud, project, locationOf(name)).find(({ machines }) =>
    machines.some((machine) => machine.name === shortName(name)),
  );
  const machine = zone && machinesIn(project, zone).find((candidate) => candidate.name === name);
  if (!machine) throw new ApiError('NOT_FOUND', `machine "${name}" was not found`);
  return withNodes(cloud, [machine], `${name}#`)[0]!;
}

/** Refuses a world that has lost a machine which hosts a node. */
export function checkMachinesRemain(cloud: Context): void {
  const known = new Map<string, Set<string>>();
  for (const [machine, [node]] of nodesByMachine(cloud, 'projects/')) {
    const project = projectOf(machine);
    if (!known.has(project)) {
      const machines = zonesIn(cloud, project, '-').flatMap((zone) => machinesIn(project, zone));
      known.set(project, new Set(machines.map(({ name, zone }) => `${zone} ${name}`)));
    }
    if (!known.get(project)!.has(`${node!.zone} ${machine}`)) {
      const lost = `the machine ${shortName(machine)} in ${node!.zone}, which hosts ${hostedNodeName(node!)}`;
      throw new Error(
        `The configuration lacks ${lost}. Keep that machine, delete the node first, or use another data folder.`,
      );
    }
  }
}
