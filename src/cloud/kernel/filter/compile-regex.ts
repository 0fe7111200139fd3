import { createRequire } from 'node:module';
import type * as re2js from 're2js';
import { ApiError } from '../../../api/api-error.ts';

const MAX_LENGTH = 1024;
/** With its counted repeats written out. */
const MAX_EXPANDED_LENGTH = 4096;
/** Matching is linear in the text, times the size of the program. These bound one match, and all of a pattern's. */
const MAX_STEPS = 5_000_000;
const MAX_TOTAL_MS = 1000;

export interface Regex {
  matchesWhole(text: string): boolean;
  matchesPart(text: string): boolean;
}

/** An upper bound, found without compiling, since compiling a vast pattern would itself take seconds. */
function expandedLength(pattern: string): number {
  const repeats = Array.from(pattern.matchAll(/(\)?)\{(\d+)(?:,(\d*))?\}/g), ([, group, least, most]) => ({
    group,
    count: Math.max(1, Number(most || least)),
  }));
  const flat = repeats.reduce((total, { group, count }) => total + (group ? 0 : count), pattern.length);
  return repeats.reduce((total, { group, count }) => total * (group ? count : 1), flat);
}

function bounded(compiled: re2js.RE2JS, match: (text: string) => boolean): (text: string) => boolean {
  let spentMs = 0;
  return (text) => {
    if (spentMs > MAX_TOTAL_MS || compiled.programSize() * text.length > MAX_STEPS)
      throw new ApiError('INVALID_ARGUMENT', 'The regular expression takes too long to match; use a simpler one');
    const start = performance.now();
    const matched = match(text);
    spentMs += performance.now() - start;
    return matched;
  };
}

/** A user's RE2 pattern, for one call. Undefined if it is not one, or is too large. One that runs long refuses the call. */
export function compileRegex(pattern: string): Regex | undefined {
  if (pattern.length > MAX_LENGTH || expandedLength(pattern) > MAX_EXPANDED_LENGTH) return undefined;
  // Handlers are synchronous, and most runs never need the library.
  const { RE2JS, RE2JSSyntaxException } = createRequire(import.meta.url)('re2js') as typeof re2js;
  try {
    const compiled = RE2JS.compile(pattern);
    return {
      matchesWhole: bounded(compiled, (text) => compiled.matches(text)),
      matchesPart: bounded(compiled, (text) => compiled.matcher(text).find()),
    };
  } catch (error) {
    if (error instanceof RE2JSSyntaxException) return undefined;
    throw error;
  }
}
