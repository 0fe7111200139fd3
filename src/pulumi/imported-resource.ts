import type { Managed } from '../connector/engine/desired.ts';
import { formatName } from '../connector/kinds/identity.ts';
import { importIdForms, parseImportId } from '../connector/kinds/import-id.ts';
import type { ResourceType } from './resource-type.ts';

/** The resource that an id of `import` or `get` names, or else what is wrong with the id. */
export function importedResource({ kind }: ResourceType, id: string, project: string | undefined): Managed | string {
  const identity = parseImportId(kind.name, id, { project });
  if (identity)
    return {
      kind,
      key: `${kind.kind}/${identity.id}`,
      name: formatName(kind.name, identity),
      identity,
      annotations: {},
    };
  return parseImportId(kind.name, id, { project: 'any' })
    ? 'names no project: put it in the id, or set gcp:project'
    : `must be ${importIdForms(kind.name)}`;
}
