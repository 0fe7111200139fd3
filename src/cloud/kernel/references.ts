import type { Context } from './context.ts';
import { type Collection, collectionById, keyOf } from './store/collection.ts';

/** Tells everything that uses a resource that it has changed, so that its service need not know who they are. */
export function notifyUsers<T>(cloud: Context, used: Collection<T>, name: string): void {
  for (const user of cloud.store.users(keyOf(used, name))) {
    const collection = collectionById(user.collection);
    collection.onUsedChange?.(cloud, cloud.store.get(collection, user.name), user.name);
  }
}

/** The resources of one collection that use or claim a key. */
export function usersIn<T>(cloud: Context, collection: Collection<T>, key: string): T[] {
  const users = cloud.store.users(key).filter((user) => user.collection === collection.id);
  return users.map(({ name }) => cloud.store.require(collection, name));
}
