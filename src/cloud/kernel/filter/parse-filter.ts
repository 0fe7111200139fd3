export const MAX_FILTER_LENGTH = 8192;
const MAX_DEPTH = 32;

export type Comparator = '=' | '!=' | '<' | '<=' | '>' | '>=' | ':';

export interface Restriction {
  kind: 'restriction';
  path: string[];
  comparator: Comparator;
  value: string;
  quoted: boolean;
}

export type Filter =
  | { kind: 'and' | 'or'; terms: Filter[] }
  | { kind: 'not'; term: Filter }
  | { kind: 'literal'; value: string }
  | Restriction;

/** The text is not a filter, or does not fit the message that it is for. */
export class FilterError extends Error {}

const SPACE = /\s*/y;
const COMPARATOR = /\s*(<=|>=|!=|=|<|>|:)\s*/y;
const QUOTED = /"((?:[^"\\]|\\.)*)"|'((?:[^'\\]|\\.)*)'/sy;
const NAME = /[^\s().,:=<>!"']+/y;
/** A value may hold dots and colons, as versions and times do. */
const VALUE = /[^\s()"'=<>!]+/y;
const KEYWORD = /(?:AND|OR|NOT)(?=[\s(]|$)/y;

/** Parses AIP-160, in which OR binds tighter than AND. Undefined is the empty filter, which matches everything. */
export function parseFilter(text: string): Filter | undefined {
  if (text.length > MAX_FILTER_LENGTH) throw new FilterError(`it is longer than ${MAX_FILTER_LENGTH} characters`);
  let at = 0;

  function peek(pattern: RegExp): RegExpExecArray | null {
    pattern.lastIndex = at;
    return pattern.exec(text);
  }
  function take(pattern: RegExp): RegExpExecArray | null {
    const match = peek(pattern);
    at += match?.[0].length ?? 0;
    return match;
  }
  function takeKeyword(word: string): boolean {
    take(SPACE);
    return peek(KEYWORD)?.[0] === word && take(KEYWORD) !== null;
  }
  function expected(what: string): FilterError {
    return new FilterError(
      `expected ${what} ${at < text.length ? `at character ${at + 1}, "${text.slice(at, at + 20)}"` : 'at the end'}`,
    );
  }
  function word(bare: RegExp): { value: string; quoted: boolean } {
    const quoted = take(QUOTED);
    if (quoted) return { value: (quoted[1] ?? quoted[2]!).replace(/\\(.)/gs, '$1'), quoted: true };
    const value = peek(KEYWORD) ? undefined : take(bare)?.[0];
    if (value === undefined) throw expected('a field or a value');
    return { value, quoted: false };
  }

  /** `within` is the field and comparator that apply to each value of a group, as in `zone = (a OR b)`. */
  type Within = Pick<Restriction, 'path' | 'comparator'> | undefined;

  function simple(depth: number, within: Within): Filter {
    if (text[at] === '(') {
      at++;
      const inner = expression(depth + 1, within);
      if (text[at] !== ')') throw expected('")"');
      at++;
      return inner;
    }
    if (within) return { kind: 'restriction', ...within, ...word(VALUE) };
    const path = [word(NAME).value];
    while (text[at] === '.') {
      at++;
      path.push(word(NAME).value);
    }
    if (text[at] === '(') throw new FilterError(`the function ${path.join('.')} is not supported`);
    const comparator = take(COMPARATOR)?.[1] as Comparator | undefined;
    return comparator ? simple(depth, { path, comparator }) : { kind: 'literal', value: path.join('.') };
  }

  function term(depth: number, within: Within): Filter {
    let negated = takeKeyword('NOT');
    take(SPACE);
    if (!negated && !within && text[at] === '-') {
      at++;
      negated = true;
    }
    return negated ? { kind: 'not', term: simple(depth, within) } : simple(depth, within);
  }

  function expression(depth: number, within: Within): Filter {
    if (depth > MAX_DEPTH) throw new FilterError(`it is nested more than ${MAX_DEPTH} levels deep`);
    const factors: Filter[] = [];
    do {
      const terms = [term(depth, within)];
      while (takeKeyword('OR')) terms.push(term(depth, within));
      factors.push(terms.length > 1 ? { kind: 'or', terms } : terms[0]!);
    } while (takeKeyword('AND') || (at < text.length && text[at] !== ')'));
    return factors.length > 1 ? { kind: 'and', terms: factors } : factors[0]!;
  }

  if (!text.trim()) return undefined;
  const filter = expression(0, undefined);
  if (at < text.length) throw expected('the end');
  return filter;
}
