import { hasCode } from '../../api/api-error.ts';
import type { JsonObject } from '../../api/json.ts';
import { callMethod } from '../../api/transport.ts';
import { parseName } from '../kinds/identity.ts';
import type { Managed } from './desired.ts';
import { type DiffContext, sameName } from './diff.ts';
import type { Memory } from './memory.ts';
import { Refusal } from './outcome.ts';
import type { Session } from './session.ts';

export interface Observation {
  /** API JSON with the kind's virtual fields; absent if the resource is. */
  live?: JsonObject;
  /** What is left of one that was deleted. */
  remains?: JsonObject;
}

export async function observe(resource: Managed, { transport }: Session): Promise<Observation> {
  const { kind, name } = resource;
  try {
    const read = await (kind.read ? kind.read(resource, transport) : callMethod(transport, kind.get, { name }));
    if (!read) return {};
    return kind.isDeleted?.(read) ? { remains: read } : { live: kind.fromApi?.(read) ?? read };
  } catch (error) {
    if (hasCode(error, 'NOT_FOUND')) return {};
    throw error;
  }
}

/** Runs a pure computation, and again if it asked for project numbers, which are fetched only then. */
export async function withProjectNumbers<T>(
  session: Session,
  compute: (projectNumber: DiffContext['projectNumber']) => T,
): Promise<T> {
  const numbers = new Map<string, string | undefined>();
  const first = compute((projectId) => {
    numbers.set(projectId, undefined);
    return undefined;
  });
  if (!numbers.size) return first;
  for (const projectId of numbers.keys()) numbers.set(projectId, await session.projectNumber(projectId));
  return compute((projectId) => numbers.get(projectId));
}

/** The memory that applies to the resource now meant. Refuses if the object has left another that still exists. */
export async function memoryFor(resource: Managed, memory: Memory, session: Session): Promise<Memory> {
  const { name } = memory;
  if (!name || name === resource.name) return memory;
  if (await withProjectNumbers(session, (projectNumber) => sameName(name, resource.name, projectNumber))) return memory;
  const identity = parseName(resource.kind.name, name);
  if (!identity || !(await observe({ ...resource, name, identity }, session)).live) return {};
  throw new Refusal(
    `it manages ${name} and now names ${resource.name}, which would strand the first. ` +
      'Change it back, or give the object a new metadata.name so that the first counts as having left the files',
  );
}
