import { getPath, isObject, type JsonObject, setKey } from '../../api/json.ts';
import { HIDDEN } from '../kinds/mapping.ts';
import { formatPath } from '../manifests/manifest.ts';
import type { Desired, FieldPath } from './desired.ts';
import type { Change } from './diff.ts';

export const UNKNOWN_YET = '(known after apply)';

type Values = Pick<Desired, 'spec' | 'labels'>;

/** What is desired, with the live value wherever a field is ignored or not yet known, so that those never differ. */
export function keepLiveValues(desired: Desired, live: Values): Desired {
  const paths = [...(desired.ignored ?? []), ...(desired.unknown ?? [])];
  if (!paths.length) return desired;
  const asObject = ({ spec, labels }: Values): JsonObject => ({ spec, metadata: { labels } });
  const kept = paths.reduce<unknown>((wanted, path) => take(wanted, asObject(live), path), asObject(desired));
  return {
    ...desired,
    spec: getPath(kept, 'spec') as JsonObject,
    labels: getPath(kept, 'metadata.labels') as Desired['labels'],
  };
}

function take(wanted: unknown, actual: unknown, [step, ...rest]: FieldPath): unknown {
  if (step === undefined) return actual;
  if (Array.isArray(wanted)) {
    const items = (actual ?? []) as unknown[];
    const picked = (at: number): boolean => at < items.length && (step === '*' || step === at);
    return wanted.map((item, at) => (picked(at) ? take(item, items[at], rest) : item));
  }
  if (!isObject(wanted)) return wanted;
  const taken = { ...wanted };
  for (const key of step === '*' ? Object.keys({ ...wanted, ...(actual as JsonObject) }) : [String(step)]) {
    const value = take(getPath(wanted, [key]), getPath(actual, [key]), rest);
    if (value === undefined) delete taken[key];
    else setKey(taken, key, value);
  }
  return taken;
}

export function unknownChanges({ unknown = [], spell = String }: Desired): Change[] {
  return unknown.map((path) => ({ path: spell(formatPath(path)), after: UNKNOWN_YET }));
}

/** The change as it may be shown. */
export function showChange({ hidden, spell }: Desired, change: Change): Change {
  const within = (outer: string): boolean => `${change.path}.`.replaceAll('[', '.').startsWith(`${outer}.`);
  const path = spell?.(change.path) ?? change.path;
  if (!hidden?.some(within)) return { ...change, path };
  const hide = (value: unknown): unknown => (value === undefined ? value : HIDDEN);
  return { path, before: hide(change.before), after: hide(change.after) };
}
