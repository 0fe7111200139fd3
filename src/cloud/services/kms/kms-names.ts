import { ApiError, invalidField } from '../../../api/api-error.ts';
import type { Context } from '../../kernel/context.ts';
import type { Collection } from '../../kernel/store/collection.ts';

/** The resource, or NOT_FOUND in KMS's words. */
export function requireInKms<T>(cloud: Context, collection: Collection<T>, name = ''): T {
  const resource = cloud.store.get(collection, name);
  if (!resource) throw new ApiError('NOT_FOUND', `${collection.noun} ${name} not found.`);
  return resource;
}

/** The name for a new key ring or key, if its id is well formed and free. */
export function newKmsName<T>(
  cloud: Context,
  collection: Collection<T>,
  prefix: string,
  [field, id = '']: [field: string, id: string | undefined],
): string {
  if (!/^[\w-]{1,63}$/.test(id))
    throw invalidField(field, `"${id}" must have 1 to 63 letters, digits, hyphens and underscores`);
  if (cloud.store.get(collection, prefix + id))
    throw new ApiError('ALREADY_EXISTS', `${collection.noun} ${prefix}${id} already exists.`);
  return prefix + id;
}
