import { getPath, isObject, type JsonObject } from '../../api/json.ts';
import type { SpecFields } from '../../connector/kinds/kind-fields.ts';

export const FIELD_MANAGER = 'slipway-operator';
const CONTROLLERS = [FIELD_MANAGER, 'cnrm-controller-manager'];

export interface ManagedFields {
  manager?: string;
  fieldsV1?: JsonObject;
}

/**
 * A spec less what a controller copied into it under `state-into-spec: merge`, which nobody asked to have enforced.
 * A client-side apply takes no ownership of a value that is there already, so kubectl's record of it counts too.
 */
export function writtenSpec(
  fields: SpecFields,
  spec: JsonObject,
  managedFields: ManagedFields[] = [],
  lastApplied = '{}',
): JsonObject {
  const specsOf = (controller: boolean): unknown[] =>
    managedFields
      .filter(({ manager = '' }) => CONTROLLERS.includes(manager) === controller)
      .flatMap(({ fieldsV1 }) => fieldsV1?.['f:spec'] ?? []);
  const copied = specsOf(true);
  return copied.length ? withoutCopies(fields, spec, copied, [...specsOf(false), appliedSpec(lastApplied)]) : spec;
}

function appliedSpec(lastApplied: string): unknown {
  try {
    return getPath(JSON.parse(lastApplied), 'spec');
  } catch {
    return undefined;
  }
}

function withoutCopies(fields: SpecFields, block: JsonObject, copied: unknown[], written: unknown[]): JsonObject {
  const entries = Object.entries(block).flatMap(([name, value]): [string, unknown][] => {
    const below = (sets: unknown[]): unknown[] =>
      sets.map((set) => getPath(set, [`f:${name}`]) ?? getPath(set, [name])).filter((set) => set !== undefined);
    const [copiedHere, writtenHere] = [below(copied), below(written)];
    const field = fields.get(name);
    if (!copiedHere.length) return [[name, value]];
    if (!field || !(writtenHere.length || field.rule.identity || field.rule.required)) return [];
    const opens = field.type === 'block' && field.shape === 'one' && isObject(value);
    return [[name, opens ? withoutCopies(field.fields, value, copiedHere, writtenHere) : value]];
  });
  return Object.fromEntries(entries);
}
