import { isObject } from '../api/json.ts';
import type { FieldPath } from '../connector/engine/desired.ts';
import { UNKNOWN_YET } from '../connector/engine/field-overrides.ts';

/** Stands for an output of a resource that has yet to be made. */
export const UNKNOWN = Object.freeze({ toJSON: () => UNKNOWN_YET });

export function hasUnknown(value: unknown): boolean {
  return value === UNKNOWN || (typeof value === 'object' && value !== null && Object.values(value).some(hasUnknown));
}

/** The value without what is unknown, whose paths are added to `found`. A list with an unknown item goes whole. */
export function withoutUnknown(value: unknown, found: FieldPath[], path: FieldPath = []): unknown {
  if (value === UNKNOWN || (Array.isArray(value) && hasUnknown(value))) return void found.push(path);
  if (!isObject(value)) return value;
  const entries = Object.entries(value).map(([key, item]) => [key, withoutUnknown(item, found, [...path, key])]);
  return Object.fromEntries(entries.filter(([, item]) => item !== undefined));
}
