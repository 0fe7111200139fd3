import type { OpenApiSchema } from '../../src/operator/crds/open-api-schema.ts';

/** Kubernetes' own keywords go, and an unknown field becomes a fault, which Kubernetes takes as read. */
function toJsonSchema({
  type,
  description,
  enum: values,
  required,
  oneOf,
  properties,
  additionalProperties,
  items,
}: OpenApiSchema): object {
  return {
    type,
    description,
    enum: values,
    required,
    oneOf,
    properties:
      properties && Object.fromEntries(Object.entries(properties).map(([name, field]) => [name, toJsonSchema(field)])),
    additionalProperties: additionalProperties ? toJsonSchema(additionalProperties) : properties && false,
    items: items && toJsonSchema(items),
  };
}

/** One schema for editors, which chooses by `kind` so that a fault is told against that kind alone. */
export function printJsonSchema(schemas: Map<string, OpenApiSchema>): string {
  return JSON.stringify({
    $schema: 'http://json-schema.org/draft-07/schema#',
    title: 'Slipway manifest',
    type: 'object',
    required: ['kind'],
    properties: { kind: { enum: [...schemas.keys()] } },
    allOf: [...schemas].map(([kind, schema]) => ({
      if: { properties: { kind: { const: kind } }, required: ['kind'] },
      // oxlint-disable-next-line unicorn/no-thenable -- JSON Schema's keyword
      then: toJsonSchema(schema),
    })),
  });
}
