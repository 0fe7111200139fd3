import { ApiError, ERROR_CODES, invalidField } from '../../../api/api-error.ts';
import type { ClearFaultsRequest, Fault, Faults } from '../../../api/generated/slipway.v1.ts';
import { listApis, loadSchema } from '../../../api/schema.ts';
import { durationSeconds } from '../../../api/time.ts';
import type { Context } from '../../kernel/context.ts';
import { matchesMethod } from '../../kernel/faults/call-faults.ts';
import {
  faultKey,
  type InjectedFault,
  injectedFaults,
  isCallFault,
  type OutageKind,
} from '../../kernel/faults/fault.ts';
import { withoutOutputs } from '../../kernel/methods/apply-mask.ts';
import type { Service } from '../../kernel/service.ts';
import { defineCollection } from '../../kernel/store/collection.ts';
import { firstProject } from '../../world/first-project.ts';

const MAX_DELAY_SECONDS = 120;
const MAX_FAULTS = 1000;

const SETTINGS: Record<InjectedFault['kind'], (keyof Fault)[]> = {
  ERROR: ['code', 'message', 'count', 'rate', 'seed', 'afterEffect'],
  DELAY: ['delay', 'count', 'rate', 'seed'],
  OPERATION: ['code', 'message', 'count', 'rate', 'seed'],
  MACHINE: ['project'],
  STOCKOUT: ['project'],
  DISCONNECT: ['project'],
  KEY: ['project'],
};

const NOUNS: Record<OutageKind, string> = {
  MACHINE: 'edge machine, GKE node or bare-metal address',
  STOCKOUT: 'Compute zone',
  DISCONNECT: 'edge zone',
  KEY: 'KMS key with an enabled primary version',
};

/** An id is never used twice, so a script cannot clear a later fault by mistake. */
const lastIds = defineCollection<number>({ id: 'admin/lastFaultId', noun: 'counter' });

export function listFaults(cloud: Context): InjectedFault[] {
  return cloud.store.list(injectedFaults, '').sort((a, b) => Number(a.id) - Number(b.id));
}

function checkCallFault({ kind, target, code, count = 1, rate = 1, delay }: InjectedFault): void {
  const methods = listApis().flatMap(({ id }) => Object.keys(loadSchema(id).methods).map((name) => `${id}/${name}`));
  if (!methods.some((method) => matchesMethod(target, method))) {
    throw invalidField(
      'target',
      `"${target}" matches no method; write one such as CreateCluster, Instances.Insert, "container.*/*Pool" or "*"`,
    );
  }
  if (code && !ERROR_CODES.some((known) => known === code))
    throw invalidField('code', `must be one of ${ERROR_CODES.join(', ')}`);
  if (count < 1) throw invalidField('count', 'must be at least 1');
  if (!(rate > 0 && rate <= 1)) throw invalidField('rate', 'must be above 0 and at most 1');
  const seconds = durationSeconds(delay);
  if (kind === 'DELAY' && !(seconds > 0 && seconds <= MAX_DELAY_SECONDS))
    throw invalidField('delay', `must be above 0 and at most ${MAX_DELAY_SECONDS} seconds`);
}

function locateOutage(
  cloud: Context,
  kind: OutageKind,
  { target, project }: InjectedFault,
  services: Service[],
): { api: string; target: string } {
  const { id } = cloud.projects.require(project ?? firstProject(cloud.world));
  const found = services.flatMap(({ api, outages }) =>
    (outages?.[kind]?.find(cloud, cloud.projects.withId(target), id) ?? []).map((name) => ({ api, target: name })),
  );
  if (found.length > 1)
    throw invalidField(
      'target',
      `"${target}" could be any of ${found.map((one) => one.target).join(', ')}; give the full name`,
    );
  if (!found[0]) throw new ApiError('NOT_FOUND', `No ${NOUNS[kind]} is called "${target}" in the project ${id}`);
  return found[0];
}

function actOut(cloud: Context, { kind, api, target }: InjectedFault, down: boolean, services: Service[]): void {
  if (!isCallFault(kind))
    services.find((service) => service.api === api)?.outages?.[kind]?.onChange(cloud, target, down);
}

export function addFault(cloud: Context, request: Fault, services: Service[]): Fault {
  const { kind, target, ...settings } = withoutOutputs({ api: 'slipway.v1', type: 'Fault' }, request);
  if (!kind || kind === 'KIND_UNSPECIFIED') throw invalidField('kind', 'is required');
  if (!target) throw invalidField('target', 'is required');
  const stray = Object.keys(settings).find((name) => !SETTINGS[kind].includes(name as keyof Fault));
  if (stray) throw invalidField(stray, `does not apply to a fault of the kind ${kind.toLowerCase()}`);
  if (cloud.store.count(injectedFaults, '') >= MAX_FAULTS)
    throw new ApiError('RESOURCE_EXHAUSTED', `A cloud holds at most ${MAX_FAULTS} faults; clear some`);

  const id = (cloud.store.get(lastIds, '') ?? 0) + 1;
  const fault: InjectedFault = { id: String(id), kind, target, ...settings };
  if (isCallFault(kind)) checkCallFault(fault);
  else Object.assign(fault, locateOutage(cloud, kind, fault, services));
  const same = cloud.store.get(injectedFaults, faultKey(fault));
  if (same) return same;
  cloud.store.put(lastIds, '', id);
  cloud.store.put(injectedFaults, faultKey(fault), fault);
  actOut(cloud, fault, true, services);
  return fault;
}

export function clearFaults(cloud: Context, { ids }: ClearFaultsRequest, services: Service[]): Faults {
  const all = listFaults(cloud);
  const unknown = ids?.find((id) => !all.some((fault) => fault.id === id));
  if (unknown !== undefined) throw new ApiError('NOT_FOUND', `There is no fault ${unknown}`);
  const faults = all.filter(({ id }) => !ids || ids.includes(id));
  for (const fault of faults) {
    cloud.store.delete(injectedFaults, faultKey(fault));
    actOut(cloud, fault, false, services);
  }
  return { faults };
}
