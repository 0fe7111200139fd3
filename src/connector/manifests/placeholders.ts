import { isObject } from '../../api/json.ts';
import type { YamlPath } from './line-finder.ts';
import type { Report } from './manifest.ts';

const MARKED = /\uE000(\w+)\uE001/g;

/** Respells each `${NAME?}` without braces, which would end a flow mapping, so that the text parses. */
export function markPlaceholders(text: string): string {
  return text.replace(/\$\{(\w+)\?\}/g, '\uE000$1\uE001');
}

/** Fills marked placeholders after parsing: a value stays text whatever it holds, and comments need none. */
export function fillPlaceholders(
  value: unknown,
  values: ReadonlyMap<string, string>,
  report: Report,
  path: YamlPath = [],
): unknown {
  const fill = (text: string, at: YamlPath): string =>
    text.replace(MARKED, (_, name: string) => {
      if (!values.has(name)) report(at, `has the placeholder \${${name}?}; fill it with --set ${name}=VALUE`);
      return values.get(name) ?? `\${${name}?}`;
    });
  if (typeof value === 'string') return fill(value, path);
  if (Array.isArray(value)) return value.map((item, at) => fillPlaceholders(item, values, report, [...path, at]));
  if (!isObject(value)) return value;
  return Object.fromEntries(
    Object.entries(value).map(([key, item]) => [
      fill(key, path),
      fillPlaceholders(item, values, report, [...path, key]),
    ]),
  );
}
