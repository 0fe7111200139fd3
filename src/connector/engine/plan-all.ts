import { isAbandoned, isProtected, observeForDeletion, PROTECTED } from './delete-step.ts';
import { type Departed, type Departures, findDepartures } from './departures.ts';
import type { Linked, Managed } from './desired.ts';
import { inDependencyOrder, reversed } from './graph.ts';
import { type Inspection, inspect } from './inspect.ts';
import { memoryFor } from './observe.ts';
import { planResource } from './plan-resource.ts';
import { type ObjectResult, type Run, read } from './run.ts';

export interface Inspected<T extends Linked> {
  object: T;
  inspection?: Inspection;
  error?: string;
}

/** Reads and plans every object at once, since each knows its own identity without the others existing. */
export function inspectAll<T extends Linked>(
  objects: T[],
  { formerKeys }: Departures,
  run: Run,
): Promise<Inspected<T>[]> {
  const { inventory, session } = run;
  return Promise.all(
    objects.map(async (object) => {
      const memory = inventory.entries.get(object.key) ?? inventory.entries.get(formerKeys.get(object.key) ?? '') ?? {};
      const { value, error } = await read(run, object, async () =>
        inspect(object, await memoryFor(object, memory, session), session),
      );
      if (value?.live) run.onFound?.(object, value.live);
      return { object, inspection: value, error };
    }),
  );
}

/** What `applyAll` would do. */
export async function planAll(objects: Linked[], { prune }: { prune?: boolean }, run: Run): Promise<ObjectResult[]> {
  const departures = await findDepartures(objects, run.inventory);
  const toCreate = new Set<string>();
  const results = (await inspectAll(inDependencyOrder(objects), departures, run)).map(
    ({ object, inspection, error }): ObjectResult => {
      const subject = { object: object.key, resource: object.name };
      // Google refuses to read inside a project that doesn't exist yet.
      const unborn = toCreate.has(`projects/${object.identity.project}`);
      const plan = inspection?.plan ?? (unborn ? planResource(object, {}, {}, () => undefined) : undefined);
      if (!plan) return { ...subject, action: 'skip', error };
      const { action, adopts, changes, notes, refusals } = plan;
      if (action === 'create') toCreate.add(object.name);
      return { ...subject, action, adopts, changes, notes, error: refusals.join('\n') || undefined };
    },
  );
  return [
    ...results,
    ...(prune ? await planDeletions(departures.departed, run) : departures.departed.map(leftTheFiles)),
  ];
}

/** What `deleteAll` would do. */
export async function planDeleteAll(
  objects: Linked[],
  { prune }: { prune?: boolean },
  run: Run,
): Promise<ObjectResult[]> {
  const { doomed, left } = await chooseForDeletion(objects, prune, run);
  return [...(await planDeletions(doomed, run)), ...left];
}

export async function chooseForDeletion(
  objects: Linked[],
  prune: boolean | undefined,
  run: Run,
): Promise<{ doomed: Departed[]; left: ObjectResult[]; renamed: string[] }> {
  const { departed, formerKeys } = await findDepartures(objects, run.inventory);
  const renamed = [...formerKeys.values()];
  if (!prune) return { doomed: objects, left: departed.map(leftTheFiles), renamed };
  return {
    doomed: [...objects, ...departed.map((resource) => ({ ...resource, usedBy: undefined }))],
    left: [],
    renamed,
  };
}

/** One protected resource stops the whole deletion, or a cluster that stays would still lose its pools. */
export function refuseProtected(resources: Departed[]): ObjectResult[] | undefined {
  const guard = resources.find(isProtected);
  return (
    guard &&
    resources.map((resource) => ({
      object: resource.key,
      resource: resource.name,
      action: 'skip',
      error: isProtected(resource) ? PROTECTED : `not tried, because ${guard.key} is protected`,
    }))
  );
}

async function planDeletions(resources: Departed[], run: Run): Promise<ObjectResult[]> {
  const refused = refuseProtected(resources);
  if (refused) return refused;
  const { inventory, session } = run;
  return Promise.all(
    inDependencyOrder(reversed(resources)).map(async (resource): Promise<ObjectResult> => {
      const subject = { object: resource.key, resource: resource.name };
      if (isAbandoned(resource)) return { ...subject, action: 'keep', notes: deletionNotes(resource) };
      if (resource.usedBy) return stillInUse(resource);
      const { value, error } = await read(run, resource, async () => {
        await memoryFor(resource, inventory.entries.get(resource.key) ?? {}, session);
        const { live } = await observeForDeletion(resource, session);
        if (!live) return 'absent';
        run.onFound?.(resource, live);
        return (await resource.kind.delete?.({ ...resource, live, transport: session.transport })) ? 'delete' : 'keep';
      });
      return { ...subject, action: value ?? 'skip', notes: value === 'absent' ? [] : deletionNotes(resource), error };
    }),
  );
}

export function deletionNotes(resource: Managed): string[] {
  const note = isAbandoned(resource)
    ? 'its deletion-policy is abandon, so it stays'
    : resource.kind.deleteNote?.(resource);
  return note ? [note] : [];
}

export function stillInUse({ key, name, usedBy }: Departed): ObjectResult {
  const error = `it has left the files, but ${usedBy} still uses it, so it is not pruned. To let go of it, apply it with deletion-policy abandon first`;
  return { object: key, resource: name, action: 'skip', error };
}

export function leftTheFiles(resource: Managed): ObjectResult {
  const stays = isAbandoned(resource) || !resource.kind.delete;
  const notes = [isProtected(resource) ? PROTECTED : stays ? '--prune forgets it, and it stays' : '--prune deletes it'];
  return { object: resource.key, resource: resource.name, action: 'left', notes };
}
