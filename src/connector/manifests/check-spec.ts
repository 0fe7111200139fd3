import { canonicalScalar } from '../../api/canonical-scalar.ts';
import { isObject, type JsonObject } from '../../api/json.ts';
import type { SpecField, SpecFields } from '../kinds/kind-fields.ts';
import { mapItems } from '../kinds/mapping.ts';
import { didYouMean, nearest } from './did-you-mean.ts';
import type { YamlPath } from './line-finder.ts';
import type { Report } from './manifest.ts';

const EXPECTED: Record<string, string> = {
  string: 'text',
  integer: 'a whole number',
  number: 'a number',
  boolean: 'true or false',
  timestamp: 'an RFC 3339 time, such as 2026-01-15T08:00:00Z',
  duration: 'a number of seconds, such as 86400s',
  int32: 'a whole number of at most 32 bits',
  uint32: 'a whole number of at most 32 bits, not negative',
  bytes: 'base64 text',
};

export function describeValue(value: unknown): string {
  if (Array.isArray(value)) return 'a list';
  if (isObject(value)) return 'a mapping';
  return value == null ? 'empty' : JSON.stringify(typeof value === 'string' ? value.slice(0, 80) : value);
}

/** A scalar as text. Nothing is lost, as `readYaml` makes numbers and booleans only of what prints back the same. */
export function asText(value: unknown): string | undefined {
  return typeof value === 'string' || typeof value === 'number' || typeof value === 'boolean'
    ? String(value)
    : undefined;
}

/** The entries of a mapping that have a value, with each key outside `known` reported and left out. */
export function checkKeys(value: unknown, known: string[], path: YamlPath, report: Report): JsonObject {
  if (!isObject(value)) {
    report(path, `must be a mapping, and is ${describeValue(value)}`);
    return {};
  }
  const checked: JsonObject = {};
  for (const [key, item] of Object.entries(value)) {
    if (!known.includes(key)) report([...path, key], `is not a known field${didYouMean(key, known)}`);
    else if (item != null) checked[key] = item;
  }
  return checked;
}

/** Checks a spec, or a block of one, and gives it with each scalar in its field's type. */
export function checkSpec(fields: SpecFields, value: unknown, path: YamlPath, report: Report): JsonObject {
  const spec = checkKeys(value, [...fields.keys()], path, report);
  if (!isObject(value)) return spec;
  const misspelt = Object.keys(value).flatMap((key) => (fields.has(key) ? [] : [nearest(key, fields.keys())]));
  for (const { name, rule } of fields.values()) {
    if (rule.required && !(name in spec) && !misspelt.includes(name)) report([...path, name], 'is required');
  }
  for (const [name, item] of Object.entries(spec)) {
    const checked = checkField(fields.get(name)!, item, [...path, name], report);
    if (checked === undefined) delete spec[name];
    else spec[name] = checked;
  }
  return spec;
}

function checkField(field: SpecField, value: unknown, path: YamlPath, report: Report): unknown {
  if ((field.shape === 'list' && !Array.isArray(value)) || (field.shape === 'map' && !isObject(value))) {
    report(path, `must be ${field.shape === 'list' ? 'a list' : 'a mapping'}, and is ${describeValue(value)}`);
    return undefined;
  }
  return mapItems(field, value, (item, key) => {
    const at = key === undefined ? path : [...path, key];
    if (field.type === 'block') return checkSpec(field.fields, item, at, report);
    if (field.type === 'reference') return checkReference(field, item, at, report);
    if (field.type === 'secret') return checkSecret(item, at, report);
    // Kubernetes reads `key:` in a map of strings as the empty string.
    return field.type === 'any' ? item : checkScalar(field, field.shape === 'map' ? (item ?? '') : item, at, report);
  });
}

function parseScalar(type: string, text: string): unknown {
  // kubectl reads YAML 1.1, in which these are all booleans.
  if (type === 'boolean')
    return /^(true|yes|on)$/i.test(text) ? true : /^(false|no|off)$/i.test(text) ? false : undefined;
  // A leading zero is refused: it is octal to kubectl and decimal to others.
  if (type === 'integer') {
    if (!/^[-+]?(0|[1-9]\d*)(\.0+)?$/.test(text)) return undefined;
    return Number.isSafeInteger(Number(text)) ? Number(text) : text;
  }
  if (type === 'number') return text.trim() && Number.isFinite(Number(text)) ? Number(text) : undefined;
  // YAML's own spelling of a time, and that of `date`, mean the same as RFC 3339's.
  return type === 'timestamp' ? text.replace(/^(.{10}) /, '$1T').replace(/ ?([+-]\d\d):?(\d\d)$/, '$1:$2') : text;
}

function checkScalar(field: SpecField, item: unknown, path: YamlPath, report: Report): unknown {
  const { type, wire, rule, values } = field;
  const text = asText(item);
  const value = text === undefined ? undefined : parseScalar(wire?.type === 'timestamp' ? wire.type : type, text);
  const found = rule.hidden ? '' : `, and is ${describeValue(item)}`;
  if (text === undefined || value === undefined) report(path, `must be ${EXPECTED[type]}${found}`);
  else if (values && !values.includes(text)) report(path, `cannot be "${text}"${didYouMean(text, values)}`);
  else if (
    wire &&
    wire.type !== 'enum' &&
    !rule.convert &&
    !rule.type &&
    canonicalScalar(field.schema, wire, value) === undefined
  ) {
    report(path, `must be ${EXPECTED[wire.type] ?? EXPECTED[type]}${found}`);
  }
  return value;
}

/** A mapping whose values are all text. */
function checkTexts(value: unknown, known: string[], path: YamlPath, report: Report): Record<string, string> {
  const entries = Object.entries(checkKeys(value, known, path, report)).map(([key, item]) => {
    if (asText(item) === undefined) report([...path, key], `must be text, and is ${describeValue(item)}`);
    return [key, asText(item) ?? ''] as const;
  });
  return Object.fromEntries(entries);
}

function checkReference(field: SpecField, item: unknown, path: YamlPath, report: Report): unknown {
  if (!isObject(item)) return report(path, `must be a mapping with name or external, and is ${describeValue(item)}`);
  const { kind, ...reference } = checkTexts(item, ['name', 'namespace', 'external', 'kind'], path, report);
  if (kind && kind !== field.rule.ref?.kind) return report([...path, 'kind'], `must be ${field.rule.ref?.kind}`);
  if ('name' in reference === 'external' in reference) return report(path, 'takes exactly one of name and external');
  if ('external' in reference && 'namespace' in reference) return report(path, 'takes namespace only with name');
  if (reference.external === '' && (field.rule.required || field.rule.identity))
    return report([...path, 'external'], 'is empty');
  return reference;
}

function checkSecret(item: unknown, path: YamlPath, report: Report): unknown {
  const { value, valueFrom } = isObject(item)
    ? checkKeys(item, ['value', 'valueFrom'], path, report)
    : ({} as JsonObject);
  if ((asText(value) === undefined) === (valueFrom === undefined))
    return report(path, 'takes exactly one of value and valueFrom');
  if (valueFrom === undefined) return { value: asText(value) };
  const at = [...path, 'valueFrom', 'secretKeyRef'];
  const { secretKeyRef = {} } = checkKeys(valueFrom, ['secretKeyRef'], at.slice(0, -1), report);
  const { name, key } = checkTexts(secretKeyRef, ['name', 'key'], at, report);
  return name && key ? { valueFrom: { secretKeyRef: { name, key } } } : report(at, 'needs name and key');
}
