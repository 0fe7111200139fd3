/** The last segment of a resource name or URL. */
export function shortName(name: string): string {
  return name.slice(name.lastIndexOf('/') + 1);
}

/** The name without its last collection and id. */
export function parentName(name: string): string {
  return name.split('/').slice(0, -2).join('/');
}

/** The id that follows a collection in a resource name: `idIn('projects/p/locations/l', 'locations')` is `l`. */
export function idIn(name: string, collection: string): string {
  const parts = name.split('/');
  for (let at = 0; at < parts.length - 1; at += 2) if (parts[at] === collection) return parts[at + 1]!;
  return '';
}

export const projectOf = (name: string): string => idIn(name, 'projects');
export const locationOf = (name: string): string => idIn(name, 'locations');

/** The `projects/P/locations/L` that a name begins with. */
export const locationPrefix = (name: string): string => name.split('/', 4).join('/');

/** A name or URL from after its project, which may be given by id or by number. */
export function withinProject(name: string): string {
  return name.replace(/^.*?projects\/[^/]+\//, '');
}

/** The relative name in a URL, whatever its host and version. Anything else is given back as it is. */
export function relativeName(link: string): string {
  return link.replace(/^(.*?\/)??projects\//, 'projects/');
}
