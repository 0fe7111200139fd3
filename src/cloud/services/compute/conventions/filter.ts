import { compileParsed, valuesAt } from '../../../kernel/filter/compile-filter.ts';
import { compileRegex } from '../../../kernel/filter/compile-regex.ts';
import { type Filter, FilterError, MAX_FILTER_LENGTH, parseFilter } from '../../../kernel/filter/parse-filter.ts';
import { resolvePath } from '../../../kernel/methods/field-path.ts';
import type { MessageType } from '../../../kernel/methods/message-type.ts';
import { invalidValue } from './errors.ts';

type Test = (resource: object) => boolean;

/** Each pattern has its own limit of size, so their number needs one too. */
const MAX_PATTERNS = 8;

const STARTS_WITH_PATTERN = /^[\s(]*[\w.-]+\s+(?:eq|ne)\s/;
const LONE_TERM = /^([\w.-]+)\s+(eq|ne)\s+(.*)$/s;

/** What stands inside each of a row of parentheses, or the whole text where there are none. */
function splitTerms(text: string): string[] {
  if (!text.startsWith('(')) return [text];
  const terms: string[] = [];
  let [depth, start] = [0, 0];
  for (const { 0: token, index } of text.matchAll(/"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|\\.|\bAND\b|\S/gs)) {
    if (token === '(') start = depth++ ? start : index + 1;
    else if (token === ')' && depth === 1) terms.push(...splitTerms(text.slice(start, index).trim()));
    else if (!depth && token !== 'AND') throw new FilterError('terms with eq or ne can only stand side by side');
    if (token === ')') depth--;
    if (depth > 32) throw new FilterError('it is nested more than 32 levels deep');
  }
  if (depth) throw new FilterError('a parenthesis is not closed');
  return terms;
}

function patternTest(listed: MessageType, text: string): Test {
  if (text.length > MAX_FILTER_LENGTH) throw new FilterError(`it is longer than ${MAX_FILTER_LENGTH} characters`);
  const terms = splitTerms(text);
  if (terms.length > MAX_PATTERNS) throw new FilterError(`it has more than ${MAX_PATTERNS} patterns`);
  const tests = terms.map((term): Test => {
    const [, field = '', operator, written = ''] = LONE_TERM.exec(term) ?? [];
    if (!operator) throw new FilterError('comparisons cannot be mixed with eq and ne');
    const path = resolvePath(listed, field.split('.'));
    if (!path || path.leaf.type === 'message' || path.leaf.map)
      throw new FilterError(`${field} is not a field to match`);
    const pattern = written.replace(/^(["'])(.*)\1$/s, '$2');
    const regex = compileRegex(pattern);
    if (!regex) throw new FilterError(`the pattern for ${field} is not RE2, or is too large`);
    const matches = (value: unknown): boolean => regex.matchesWhole(`${(value ?? '') as string}`);
    return (resource) => valuesAt(resource, path.keys).some(matches) === (operator === 'eq');
  });
  return (resource) => tests.every((test) => test(resource));
}

/** Unlike the other APIs, Compute lets `=` look into a list, and `!=` match a resource that lacks the field. */
function asCommonFilter(listed: MessageType, filter: Filter): Filter {
  if (filter.kind === 'literal') throw new FilterError(`"${filter.value}" is not a comparison`);
  if (filter.kind === 'not') return { ...filter, term: asCommonFilter(listed, filter.term) };
  if (filter.kind !== 'restriction')
    return { ...filter, terms: filter.terms.map((term) => asCommonFilter(listed, term)) };
  if (filter.comparator === '!=') return { kind: 'not', term: asCommonFilter(listed, { ...filter, comparator: '=' }) };
  const inList = resolvePath(listed, filter.path)?.fields.some(({ repeated }) => repeated);
  return inList && filter.comparator === '=' ? { ...filter, comparator: ':' } : filter;
}

/** A filter in either of Compute's dialects: comparisons, or `eq` and `ne` with RE2 patterns that match whole values. */
export function computeFilter(listed: MessageType, text: string, dialects: 'both' | 'patterns' = 'both'): Test {
  try {
    if (STARTS_WITH_PATTERN.test(text)) return patternTest(listed, text.trim());
    const filter = parseFilter(text);
    if (filter && dialects === 'patterns') throw new FilterError('this method takes only eq and ne');
    return filter ? compileParsed(listed, asCommonFilter(listed, filter)) : () => true;
  } catch (error) {
    if (!(error instanceof FilterError)) throw error;
    throw invalidValue('filter', text, `Invalid list filter expression: ${error.message}.`);
  }
}
