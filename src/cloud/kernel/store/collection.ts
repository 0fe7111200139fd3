import type { Context } from '../context.ts';

/**
 * One sort of stored JSON. Whatever else the store knows of it derives from the JSON through these functions, so
 * copying the JSON of every resource copies the whole cloud.
 */
export interface Collection<T> {
  /** Stored with each resource: never change it. */
  id: string;
  /** What an error calls one, such as `node pool`. */
  noun: string;
  /** The keys of what it uses, usually from `keyOf`. */
  uses?(resource: T, name: string): (string | undefined)[];
  /** Keys that nothing else may claim at the same time. Check first: a second claim fails the call as a fault. */
  claims?(resource: T, name: string): (string | undefined)[];
  /** Called when something that it uses announces a change with `notifyUsers`. */
  onUsedChange?(cloud: Context, resource: T, name: string): void;
  /** When on the cloud's clock `onDue` should run. `onDue` must move or clear that time. */
  dueAt?(resource: T): number | undefined;
  onDue?(cloud: Context, resource: T, name: string): void;
  /** Called, with the writes of `onDue` undone, if it throws. */
  onFault?(cloud: Context, resource: T, fault: unknown, name: string): void;
}

const collections = new Map<string, Collection<unknown>>();

export function defineCollection<T>(collection: Collection<T>): Collection<T> {
  if (collections.has(collection.id)) throw new Error(`Two collections are called ${collection.id}`);
  collections.set(collection.id, collection);
  return collection;
}

export function collectionById(id: string): Collection<unknown> {
  const collection = collections.get(id);
  if (!collection) throw new Error(`The data holds ${id}, which this Slipway does not know`);
  return collection;
}

/** Names one resource among those of every API. Two APIs can give their resources the same name. */
export function keyOf(collection: { id: string }, name: string): string {
  return `${collection.id}:${name}`;
}
