import {
  boolCoreTag,
  CORE_SCHEMA,
  constructFromEvents,
  EVENT_ID,
  type Event,
  floatCoreTag,
  intCoreTag,
  mergeTag,
  NOT_RESOLVED,
  parseEvents,
  type ScalarTagDefinition,
  YAMLException,
} from 'js-yaml';
import { InputError } from './input-error.ts';
import { lineFinder, type YamlPath } from './line-finder.ts';

export interface YamlDocument {
  value: unknown;
  /** The line of the key or item at `path`, or of its nearest ancestor that the text has. */
  lineOf: (path: YamlPath) => number;
}

const MAX_DEPTH = 100;
const MAX_ALIASED_VALUES = 1_000_000;

/**
 * Parses YAML or JSON into its non-empty documents, or throws an InputError.
 *
 * Nothing typed is lost: a scalar becomes a number or a boolean only if it prints back as written. So `1.30`, `007`,
 * `True`, dates and twenty-digit ids stay text, for a reader that knows the field's type to interpret.
 */
export function readYaml(text: string, file: string): YamlDocument[] {
  const parse = (): Event[] => parseEvents(text, { filename: file, maxDepth: MAX_DEPTH });
  const schema = CORE_SCHEMA.withTags(mergeTag, lossless(boolCoreTag), lossless(intCoreTag), lossless(floatCoreTag));
  try {
    const events = parse();
    limitAliases(text, events);
    const findLine = lineFinder(text, parse);
    return constructFromEvents(events, { source: text, filename: file, schema, maxTotalMergeKeys: MAX_ALIASED_VALUES })
      .map((value, index) => ({ value, lineOf: (path: YamlPath) => findLine(index, path) }))
      .filter(({ value }) => value != null);
  } catch (error) {
    if (!(error instanceof YAMLException)) throw error;
    throw new InputError([{ file, line: error.mark && error.mark.line + 1, message: explain(error, text) }]);
  }
}

/** The parser's reason, with the likely cause where that cannot be seen in an editor. */
function explain({ reason }: YAMLException, text: string): string {
  if (text.includes('\0')) return 'the file is not UTF-8 text; save it as UTF-8';
  const line = text.split('\n').findIndex((candidate) => /(^ *|:)\u00A0/.test(candidate)) + 1;
  return line ? `${reason}; line ${line} has a no-break space where YAML needs a plain one` : reason;
}

function lossless<T>(tag: ScalarTagDefinition<T>): ScalarTagDefinition<T> {
  return {
    ...tag,
    resolve(source, isExplicit, tagName) {
      const value = tag.resolve(source, isExplicit, tagName);
      return isExplicit || String(value) === source ? value : NOT_RESOLVED;
    },
  };
}

/** A few nested aliases can stand for billions of values, or for themselves, and whoever walks the result would hang. */
function limitAliases(text: string, events: Event[]): void {
  if (!events.some(({ type }) => type === EVENT_ID.ALIAS)) return;
  const sizes = new Map<string, number>();
  const open: { anchor: string; from: number }[] = [];
  let values = 0;
  for (const event of events) {
    const anchor = 'anchorStart' in event ? text.slice(event.anchorStart, event.anchorEnd) : '';
    if (event.type === EVENT_ID.POP) {
      const closed = open.pop();
      if (closed) sizes.set(closed.anchor, values - closed.from);
    } else if (event.type === EVENT_ID.ALIAS) {
      values += sizes.get(anchor) ?? 1;
      if (values > events.length + MAX_ALIASED_VALUES) {
        YAMLException.throwAt(text, event.anchorStart, `aliases expand to more than ${MAX_ALIASED_VALUES} values`);
      }
    } else {
      if (event.type !== EVENT_ID.SCALAR) open.push({ anchor, from: values });
      sizes.set(anchor, event.type === EVENT_ID.SCALAR ? 1 : Infinity);
      values++;
    }
  }
}
