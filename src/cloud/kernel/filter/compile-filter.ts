import { invalidField } from '../../../api/api-error.ts';
import { canonicalScalar, isDefaultValue } from '../../../api/canonical-scalar.ts';
import { getPath, isObject } from '../../../api/json.ts';
import { shortName } from '../../../api/resource-name.ts';
import { findField, loadSchema, type Schema } from '../../../api/schema.ts';
import { compareValues, toComparable } from '../methods/compare-values.ts';
import { type FieldPath, resolvePath } from '../methods/field-path.ts';
import type { MessageType } from '../methods/message-type.ts';
import { type Comparator, type Filter, FilterError, parseFilter, type Restriction } from './parse-filter.ts';

type Test = (value: unknown) => boolean;

const HOLDS: Record<Comparator, (order: number) => boolean> = {
  '=': (order) => order === 0,
  ':': (order) => order === 0,
  '!=': (order) => order !== 0,
  '<': (order) => order < 0,
  '<=': (order) => order <= 0,
  '>': (order) => order > 0,
  '>=': (order) => order >= 0,
};

/** Matches `*` as any text, without backtracking. */
export function matchesGlob(pieces: string[], text: string): boolean {
  const [first = '', last = ''] = [pieces[0], pieces.at(-1)];
  if (pieces.length === 1) return text === first;
  let at = text.startsWith(first) ? first.length : -1;
  for (const piece of pieces.slice(1, -1)) {
    const found = at < 0 ? -1 : text.indexOf(piece, at);
    at = found < 0 ? -1 : found + piece.length;
  }
  return at >= 0 && at <= text.length - last.length && text.endsWith(last);
}

/** The values at the end of a path. An unset message on the way gives none, and a list gives each of its items. */
export function valuesAt(root: unknown, keys: string[]): unknown[] {
  let values = [root];
  for (const key of keys) values = values.filter(isObject).flatMap((value) => getPath(value, [key]));
  return values;
}

function stringTest({ keys, fields }: FieldPath, { comparator, value }: Restriction): Test {
  // On a plain string `:` looks for a part of it; in a list or a map it looks for a member.
  const partial = comparator === ':' && !fields.some(({ repeated, map }) => repeated ?? map);
  const pieces = (partial ? `*${value}*` : value).split('*');
  const isName = keys.length === 1 && keys[0] === 'name';
  return (actual) => {
    const text = typeof actual === 'string' ? actual : '';
    return (matchesGlob(pieces, text) || (isName && matchesGlob(pieces, shortName(text)))) === (comparator !== '!=');
  };
}

function valueTest(schema: Schema, path: FieldPath, restriction: Restriction): Test {
  const { leaf } = path;
  const { comparator, value, quoted } = restriction;
  const field = restriction.path.join('.');
  if (comparator === ':' && value === '*' && !quoted) {
    return (actual) => actual !== undefined && (leaf.repeated ?? !isDefaultValue(schema, leaf, actual));
  }
  if (leaf.map || leaf.type === 'message') {
    if (comparator !== ':') throw new FilterError(`${field} cannot be compared with ${comparator}`);
    const key = leaf.map ? value : findField(schema, leaf.of!, value)?.name;
    if (key === undefined) throw new FilterError(`${field} has no field ${value}`);
    return (actual) => getPath(actual, [key]) !== undefined;
  }
  if (leaf.type === 'string' && ['=', '!=', ':'].includes(comparator)) return stringTest(path, restriction);
  const literal = canonicalScalar(schema, leaf, value);
  if (literal === undefined) throw new FilterError(`"${value}" is not a valid ${leaf.of ?? leaf.type} for ${field}`);
  const wanted = toComparable(schema, leaf, literal);
  return (actual) => HOLDS[comparator](compareValues(toComparable(schema, leaf, actual), wanted));
}

function restrictionTest(filtered: MessageType, restriction: Restriction): Test {
  const path = resolvePath(filtered, restriction.path);
  const field = restriction.path.join('.');
  if (!path) throw new FilterError(`a ${filtered.type} has no field ${field}`);
  if (restriction.comparator !== ':' && path.fields.some(({ repeated }) => repeated)) {
    throw new FilterError(`${field} is in a list, which only ":" can test`);
  }
  const test = valueTest(loadSchema(filtered.api), path, restriction);
  // An absent scalar has its default value; an absent message, map entry or list has none.
  const hasDefault = !path.leaf.presence && !path.leaf.repeated;
  return (resource) =>
    valuesAt(resource, path.keys).some((value) => (value !== undefined || hasDefault) && test(value));
}

function containsText(value: unknown, text: string): boolean {
  if (typeof value === 'object' && value !== null) return Object.values(value).some((item) => containsText(item, text));
  return typeof value === 'string'
    ? value.toLowerCase().includes(text)
    : typeof value === 'number' && String(value) === text;
}

/** A parsed filter as a test. It throws a `FilterError` where the filter does not fit the message. */
export function compileParsed(filtered: MessageType, filter: Filter): Test {
  if (filter.kind === 'restriction') return restrictionTest(filtered, filter);
  if (filter.kind === 'literal') return (resource) => containsText(resource, filter.value.toLowerCase());
  if (filter.kind === 'not') {
    const test = compileParsed(filtered, filter.term);
    return (resource) => !test(resource);
  }
  const tests = filter.terms.map((term) => compileParsed(filtered, term));
  return filter.kind === 'and'
    ? (resource) => tests.every((test) => test(resource))
    : (resource) => tests.some((test) => test(resource));
}

/** An AIP-160 filter as a test of resources. Bad syntax, unknown fields and wrong types are refused now, as `field`. */
export function compileFilter(filtered: MessageType, text: string, field = 'filter'): (resource: object) => boolean {
  try {
    const filter = parseFilter(text);
    return filter ? compileParsed(filtered, filter) : () => true;
  } catch (error) {
    throw error instanceof FilterError ? invalidField(field, error.message) : error;
  }
}
