import { relativeName } from '../../api/resource-name.ts';
import { type Identity, type NamePattern, parseName } from './identity.ts';

/** What a short id may leave out. */
export interface Place {
  project?: string | undefined;
  location?: string | undefined;
}

const onePattern = (pattern: NamePattern): string => (typeof pattern === 'string' ? pattern : pattern.zonal);

/** The identity in a resource's name, or in a URL with any host and version. */
export function parseLink(pattern: NamePattern, link: string): Identity | undefined {
  const name = relativeName(link).replace(/[?#].*|\/$/g, '');
  // GKE's links put a zonal cluster under `zones/`.
  return parseName(pattern, name) ?? parseName(pattern, name.replace(/\/zones\/(?=[^/]+\/clusters\/)/, '/locations/'));
}

/** A short id is the variables of the name, in order. Terraform ends a service account's with its address. */
function parseShortId(pattern: string, id: string, place: Place): Identity | undefined {
  const address = parseName(
    pattern,
    id.replace(/^(?:[^/]+\/)?([^/@]+@([^/.]+)\..*)$/, 'projects/$2/serviceAccounts/$1'),
  );
  if (address) return address;
  const variables = [...new Set(pattern.match(/(?<=\{)\w+/g))];
  const given = id.split('/');
  const omitted = variables.slice(0, -given.length).map((name) => place[name as keyof Place]);
  const parts = [...omitted, ...given];
  if (parts.length !== variables.length) return undefined;
  return parseName(
    pattern,
    pattern.replace(/\{(\w+)\}/g, (_, name: string) => parts[variables.indexOf(name)] ?? ''),
  );
}

/** The resource that a name, a URL or one of Terraform's and Pulumi's import ids stands for. */
export function parseImportId(pattern: NamePattern, id: string, place: Place): Identity | undefined {
  const identity = parseLink(pattern, id) ?? parseShortId(onePattern(pattern), id, place);
  return identity && Object.values(identity).every((part) => /^\w[\w.:-]*$/.test(part)) ? identity : undefined;
}

/** For an error about an id that has none of them. */
export function importIdForms(pattern: NamePattern): string {
  const variables = [...new Set(onePattern(pattern).match(/\{\w+\}/g))];
  const forms = [onePattern(pattern), variables.join('/'), variables.slice(1).join('/')].filter(Boolean);
  return `${forms.slice(0, -1).join(', ')} or ${forms.at(-1)}`.replaceAll('{id}', '{name}');
}
