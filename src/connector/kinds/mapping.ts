import { canonicalScalar } from '../../api/canonical-scalar.ts';
import { getPath, isObject, type JsonObject, setPath } from '../../api/json.ts';
import type { Identity } from './identity.ts';
import type { SpecField, SpecFields } from './kind-fields.ts';

/** Applies `change` to a field's value, or to each of its items if it is a list or a map. */
export function mapItems(
  field: SpecField,
  value: unknown,
  change: (item: unknown, key?: string | number) => unknown,
): unknown {
  if (field.shape === 'list') return (value as unknown[]).map(change);
  if (field.shape === 'one') return change(value);
  return Object.fromEntries(Object.entries(value as JsonObject).map(([key, item]) => [key, change(item, key)]));
}

/** Lays a resolved spec over API JSON, in place. Blocks merge; lists, maps and a oneof's choice are replaced. */
export function specToApi(fields: SpecFields, spec: JsonObject, identity: Identity, body: JsonObject = {}): JsonObject {
  for (const name of Object.keys(spec))
    for (const rival of fields.get(name)?.rivals ?? []) setPath(body, rival, undefined);
  for (const [name, value] of Object.entries(spec)) {
    const field = fields.get(name);
    if (!field || field.rule.identity || field.rule.output) continue;
    const current = getPath(body, field.api);
    const base = field.shape === 'one' && isObject(current) ? current : undefined;
    let mapped = mapItems(field, value, (item) => itemToApi(field, item, identity, base));
    if (!field.api.length) continue;
    if (field.rule.foreignKey && current) {
      const foreign = pickEntries(field, current, mapped, 'foreign');
      mapped = Array.isArray(foreign)
        ? [...(mapped as unknown[]), ...foreign]
        : { ...foreign, ...(mapped as JsonObject) };
    }
    if (field.wire && Array.isArray(mapped) !== Boolean(field.wire.repeated) && field.type !== 'any') {
      mapped = Array.isArray(mapped) ? mapped[0] : [mapped];
    }
    setPath(body, field.api, mapped);
  }
  return body;
}

/** The entries of a live map or list that the cloud added and the manifest lacks, or else all the others. */
function pickEntries({ rule }: SpecField, live: unknown, written: unknown, side: 'foreign' | 'own'): object {
  const keyOf = (item: unknown): string => getPath(item, [rule.keyedBy!]) as string;
  const named = new Set(Array.isArray(written) ? written.map(keyOf) : Object.keys(written ?? {}));
  const picks = (key: string): boolean => (rule.foreignKey!(key) && !named.has(key)) === (side === 'foreign');
  if (Array.isArray(live)) return live.filter((item) => picks(keyOf(item)));
  return Object.fromEntries(Object.entries(live as JsonObject).filter(([key]) => picks(key)));
}

function itemToApi(field: SpecField, item: unknown, identity: Identity, base?: JsonObject): unknown {
  const { rule, wire } = field;
  if (field.type === 'block') return specToApi(field.fields, item as JsonObject, identity, base);
  if (rule.convert) return rule.convert.toApi(item, identity);
  if (!wire || field.type === 'any') return item;
  return canonicalScalar(field.schema, wire, typeof item === 'number' ? String(item) : item) ?? item;
}

/**
 * The reverse of `specToApi`: API JSON in the manifest's shape, with references as canonical strings. Entries that the
 * cloud added are left out, unless the `written` spec has them.
 */
export function apiToSpec(fields: SpecFields, live: JsonObject, identity: Identity, written?: unknown): JsonObject {
  const spec: JsonObject = {};
  for (const field of fields.values()) {
    let value = field.rule.identity ? undefined : getPath(live, field.api);
    if (field.type !== 'any' && value != null && Array.isArray(value) !== (field.shape === 'list')) {
      value = Array.isArray(value) ? value[0] : [value];
    }
    if (value == null) continue;
    const own = getPath(written, [field.name]);
    if (field.rule.foreignKey) value = pickEntries(field, value, own, 'own');
    const mapped = mapItems(field, value, (item) => itemToSpec(field, item, identity, own));
    if (field.api.length || Object.keys(mapped as JsonObject).length) spec[field.name] = mapped;
  }
  return spec;
}

function itemToSpec(field: SpecField, apiItem: unknown, identity: Identity, written: unknown): unknown {
  const { rule, type } = field;
  if (type === 'block') return apiToSpec(field.fields, apiItem as JsonObject, identity, written);
  const item = rule.convert ? rule.convert.fromApi(apiItem, identity) : apiItem;
  if (typeof item === 'number') return type === 'string' ? String(item) : item;
  if (typeof item !== 'string' || item === '') return item;
  if (rule.ref) return rule.ref.canonical(item, identity);
  // Proto JSON has 64-bit integers as text, and those that a number would round stay so.
  return (type === 'integer' && Number.isSafeInteger(Number(item))) || type === 'number' ? Number(item) : item;
}

export const HIDDEN = '(hidden)';

/** A field's value with every secret in it replaced, fit to be shown. */
export function hideSecrets(field: SpecField, value: unknown): unknown {
  if (value === undefined) return undefined;
  return mapItems(field, value, (item) => {
    if (field.type === 'secret' && isObject(item)) return 'value' in item ? { value: HIDDEN } : item;
    if (field.type === 'secret' || field.rule.hidden) return HIDDEN;
    return field.type === 'block' ? hideSecretsIn(field.fields, item as JsonObject) : item;
  });
}

export function hideSecretsIn(fields: SpecFields, spec: JsonObject): JsonObject {
  return Object.fromEntries(Object.entries(spec).map(([name, value]) => [name, hideSecrets(fields.get(name)!, value)]));
}

/** Removes the virtual fields that lie outside lists from API JSON, in place. */
export function dropVirtualFields(fields: SpecFields, body: unknown): void {
  if (!isObject(body)) return;
  for (const field of fields.values()) {
    if (field.rule.virtual) setPath(body, field.api, undefined);
    else if (field.type === 'block') dropVirtualFields(field.fields, getPath(body, field.api));
  }
}
