import type { FieldPath } from '../../connector/engine/desired.ts';
import { parsePropertyPath } from '../property-path.ts';

/** Splits text at each `${path}`; `$$` is a dollar sign. Undefined if a `${` opens no path. */
export function parseTemplate(text: string): (string | FieldPath)[] | undefined {
  const parts: (string | FieldPath)[] = [];
  for (const [part, source] of text.matchAll(/\$\$|\$\{(?:([^}]*)\})?|\$|[^$]+/g)) {
    const parsed = part.startsWith('${') ? parsePropertyPath(source ?? '') : part.replace('$$', '$');
    if (parsed === undefined) return undefined;
    parts.push(parsed);
  }
  return parts;
}
