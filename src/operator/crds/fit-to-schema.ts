import { getPath, isObject } from '../../api/json.ts';
import type { OpenApiSchema } from './open-api-schema.ts';

/**
 * As much of a value as Kubernetes would store under a schema. Config Connector's CRDs lack some of our fields, and
 * what is written must equal what is read back, or every check would write it again.
 */
export function fitToSchema(value: unknown, schema: OpenApiSchema | undefined): unknown {
  if (!schema || value == null) return undefined;
  const { type, properties, additionalProperties, items, required = [] } = schema;
  if (!type) return value;
  if (type === 'array')
    return Array.isArray(value) ? value.flatMap((item) => fitToSchema(item, items) ?? []) : undefined;
  if (type !== 'object') {
    const fits = type === 'integer' ? Number.isInteger(value) : typeof value === type;
    return fits && (schema.enum?.includes(value) ?? true) ? value : undefined;
  }
  if (!isObject(value)) return undefined;
  const others = additionalProperties ?? (schema['x-kubernetes-preserve-unknown-fields'] ? {} : undefined);
  const entries = Object.entries(value).flatMap(([key, item]) => {
    const fitted = fitToSchema(item, (getPath(properties, [key]) as OpenApiSchema | undefined) ?? others);
    return fitted === undefined ? [] : [[key, fitted] as const];
  });
  const fitted = Object.fromEntries(entries);
  return required.every((key) => Object.hasOwn(fitted, key)) ? fitted : undefined;
}
