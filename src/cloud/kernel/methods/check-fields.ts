import { invalidField } from '../../../api/api-error.ts';
import { getPath, type JsonObject, sameJson } from '../../../api/json.ts';
import { fieldsOf, loadSchema } from '../../../api/schema.ts';
import type { MessageType } from './message-type.ts';

/** Refuses a canonical message that lacks a field which its schema requires. A resource's own name comes from the URL. */
export function checkRequired({ api, type }: MessageType, message: object, prefix = ''): void {
  for (const { name, type: kind, of, required, repeated, map } of fieldsOf(loadSchema(api), type)) {
    const value = (message as JsonObject)[name];
    if (value === undefined) {
      if (required && (prefix || name !== 'name')) throw invalidField(prefix + name, 'is required');
    } else if (kind === 'message' && !map) {
      for (const [at, item] of (repeated ? (value as object[]) : [value as object]).entries()) {
        checkRequired({ api, type: of! }, item, `${prefix}${name}${repeated ? `[${at}]` : ''}.`);
      }
    }
  }
}

/** Refuses a change of value only, since clients send the whole resource back. */
export function checkImmutable(before: object, after: object, paths: string[]): void {
  for (const path of paths) {
    const [old, now] = [getPath(before, path), getPath(after, path)];
    if (sameJson(old, now)) continue;
    throw invalidField(
      path,
      `cannot be changed after creation (from ${JSON.stringify(old) ?? 'nothing'} to ${JSON.stringify(now) ?? 'nothing'})`,
    );
  }
}
