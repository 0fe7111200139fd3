import type { Managed } from '../connector/engine/desired.ts';
import { formatName, parseName } from '../connector/kinds/identity.ts';
import type { ResourceType } from './resource-type.ts';

/** The resource that an id of `import` or `get` names, or else what is wrong with the id. */
export function parseImportId({ kind }: ResourceType, id: string, project: string | undefined): Managed | string {
  const pattern = kind.name as string;
  const variables = pattern.match(/(?<=\{)\w+/g)!;
  const given = id.split('/');
  const parts = given.length === variables.length - 1 ? [project, ...given] : given;
  const named = (): string => pattern.replace(/\{(\w+)\}/g, (_, name: string) => parts[variables.indexOf(name)] ?? '');
  const identity = parseName(pattern, parts.length === variables.length ? named() : id);
  if (identity && Object.values(identity).every((part) => /^\w[\w.:-]*$/.test(part)))
    return { kind, key: `${kind.kind}/${identity.id}`, name: formatName(pattern, identity), identity, annotations: {} };
  if (parts[0] === undefined) return 'names no project: put it in the id, or set gcp:project';
  const short = variables.map((name) => `{${name}}`);
  const forms = `${pattern}, ${short.join('/')} or ${short.slice(1).join('/')}`.replaceAll('{id}', '{name}');
  return `must be ${forms}`;
}
