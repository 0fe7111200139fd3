import type { JsonObject } from '../../api/json.ts';
import type { Identity } from './identity.ts';
import type { Kind } from './kind.ts';
import { kindFields, type SpecField, type SpecFields } from './kind-fields.ts';
import { apiToSpec, mapItems } from './mapping.ts';

const isSetting = ({ rule, type, wire }: SpecField): boolean =>
  !(rule.output || rule.writtenOnly || rule.hidden || type === 'secret' || wire?.outputOnly);

function keepSettings(fields: SpecFields, spec: JsonObject): JsonObject {
  const kept: JsonObject = {};
  for (const [name, value] of Object.entries(spec)) {
    const field = fields.get(name)!;
    if (!isSetting(field)) continue;
    kept[name] =
      field.type === 'block' ? mapItems(field, value, (item) => keepSettings(field.fields, item as JsonObject)) : value;
  }
  return kept;
}

/** What someone has chosen about a live resource, in the manifest's shape: no outputs, and no secrets. */
export function settingsOf(kind: Kind, live: JsonObject, identity: Identity): JsonObject {
  const fields = kindFields(kind).spec;
  return keepSettings(fields, apiToSpec(fields, live, identity));
}
