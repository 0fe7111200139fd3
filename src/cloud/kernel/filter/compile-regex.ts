import { createRequire } from 'node:module';
import type * as re2js from 're2js';

const MAX_LENGTH = 1024;

export interface Regex {
  matchesWhole(text: string): boolean;
  matchesPart(text: string): boolean;
}

/** A user's RE2 pattern, which runs in time linear in the text. Undefined if it is not one, or is too long. */
export function compileRegex(pattern: string): Regex | undefined {
  if (pattern.length > MAX_LENGTH) return undefined;
  // Handlers are synchronous, and most runs never need the library.
  const { RE2JS, RE2JSSyntaxException } = createRequire(import.meta.url)('re2js') as typeof re2js;
  try {
    const compiled = RE2JS.compile(pattern);
    return { matchesWhole: (text) => compiled.matches(text), matchesPart: (text) => compiled.matcher(text).find() };
  } catch (error) {
    if (error instanceof RE2JSSyntaxException) return undefined;
    throw error;
  }
}
