import type { SpecField, SpecFields } from '../../connector/kinds/kind-fields.ts';

/** As much of Kubernetes' structural schemas as we write or read. */
export interface OpenApiSchema {
  type?: string;
  format?: string;
  description?: string;
  enum?: unknown[];
  properties?: Record<string, OpenApiSchema>;
  additionalProperties?: OpenApiSchema;
  items?: OpenApiSchema;
  required?: string[];
  oneOf?: OpenApiSchema[];
  'x-kubernetes-preserve-unknown-fields'?: boolean;
  'x-kubernetes-map-type'?: 'atomic';
  'x-kubernetes-validations'?: { rule: string; message: string }[];
}

/** Whether setting it later, or a reference in its other form, means the same resource is for the engine to judge. */
const IDENTITY: OpenApiSchema = {
  type: 'string',
  'x-kubernetes-validations': [
    { rule: 'self == oldSelf', message: 'is immutable, as it says which resource is meant' },
  ],
};

export function texts(...names: string[]): Record<string, OpenApiSchema> {
  return Object.fromEntries(names.map((name) => [name, { type: 'string' }]));
}

export function blockSchema(fields: SpecFields): OpenApiSchema {
  const required = [...fields.values()].filter(({ rule }) => rule.required).map(({ name }) => name);
  return {
    type: 'object',
    properties: Object.fromEntries([...fields].map(([name, field]) => [name, fieldSchema(field)])),
    ...(required.length && { required }),
  };
}

function fieldSchema(field: SpecField): OpenApiSchema {
  const item = itemSchema(field);
  if (field.shape === 'list') return { type: 'array', items: item };
  return field.shape === 'map' ? { type: 'object', additionalProperties: item } : item;
}

function itemSchema({ type, fields, values, rule }: SpecField): OpenApiSchema {
  switch (type) {
    case 'block':
      return blockSchema(fields);
    case 'any':
      return { 'x-kubernetes-preserve-unknown-fields': true };
    case 'reference':
      return {
        type: 'object',
        description: `A ${rule.ref!.kind}: an object by its name and namespace, or with external any resource.`,
        properties: {
          ...texts('name', 'namespace', 'external', 'kind'),
          ...(rule.identity && { name: IDENTITY, external: IDENTITY }),
        },
        oneOf: [{ required: ['name'] }, { required: ['external'] }],
      };
    case 'secret': {
      const secretKeyRef = { type: 'object', properties: texts('name', 'key'), required: ['name', 'key'] };
      return {
        type: 'object',
        description: "A value, or a key of a Secret in the object's namespace.",
        properties: { ...texts('value'), valueFrom: { type: 'object', properties: { secretKeyRef } } },
        oneOf: [{ required: ['value'] }, { required: ['valueFrom'] }],
      };
    }
    default:
      return rule.identity ? IDENTITY : { type, ...(type === 'string' && values && { enum: values }) };
  }
}
