import type { Context } from '../../../kernel/context.ts';
import { invalidValue } from './errors.ts';

/*
 * A path is `projects/P/SCOPE/COLLECTION/NAME`, where the scope is `global`, `regions/R` or `zones/Z`. Resources are
 * stored under their paths, and refer to each other by links, which are paths behind this root.
 */
const ROOT = 'https://www.googleapis.com/compute/v1/';

const REFERENCE =
  /^(?:https?:\/\/[^/]+\/(?:[^/]+\/)?compute\/[^/]+\/|\/\/compute\.googleapis\.com\/|\/)?(?:(?:projects\/)?([^/]+)\/)??((?:global|(?:regions|zones)\/[^/]+)\/([a-zA-Z]+)\/(?:family\/)?[^/?\0]+)(?:\?.*)?$/;

export const pathOf = (link: string): string => (link.startsWith(ROOT) ? link.slice(ROOT.length) : link);
export const linkTo = (path: string): string => ROOT + pathOf(path);

/** `projects/P/SCOPE` of a path or a link. */
export function scopeOf(link: string): string {
  const parts = pathOf(link).split('/');
  return parts.slice(0, parts[2] === 'global' ? 3 : 4).join('/');
}

export const projectIn = (link: string): string => pathOf(link).split('/', 2)[1] ?? '';

/** The name of the zone or region that a resource is in, or `global`. */
export const placeOf = (link: string): string => scopeOf(link).split('/').at(-1)!;

/** The key by which anything, in any API, says in its `uses` that it uses this Compute resource. */
export function usedKey(link: string | undefined): string | undefined {
  return link && `compute/${link.split('/').at(-2)}:${pathOf(link)}`;
}

/** The path of a URL on any host, or of a name relative to the root or to the project. */
export function parseReference(cloud: Context, project: string, collection: string, text: string): string | undefined {
  const [, named = project, rest, found] = REFERENCE.exec(text) ?? [];
  return found === collection ? cloud.projects.withId(`projects/${named}/${rest}`) : undefined;
}

/** The same for a field of a resource, which is refused if it is malformed. */
export function referencePath(cloud: Context, from: string, collection: string, field: string, text = ''): string {
  const path = parseReference(cloud, projectIn(from), collection, text);
  if (!path) throw invalidValue(field, text, 'The URL is malformed.');
  return path;
}
