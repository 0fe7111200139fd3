import type { Kind } from '../../src/connector/kinds/kind.ts';
import { kindFields } from '../../src/connector/kinds/kind-fields.ts';
import { annotationsOf } from '../../src/connector/manifests/annotations.ts';
import { blockSchema, type OpenApiSchema, texts } from '../../src/operator/crds/open-api-schema.ts';

const TEXT_MAP: OpenApiSchema = { type: 'object', additionalProperties: { type: 'string' } };

/** The objects that may stand among the kinds, with their fields. */
const COMPANIONS: Record<string, OpenApiSchema['properties']> = {
  Namespace: {},
  Secret: { ...texts('type'), data: TEXT_MAP, stringData: TEXT_MAP },
};

function objectSchema(kind: Kind | undefined, apiVersion: string, name: string, body: OpenApiSchema): OpenApiSchema {
  const annotations = Object.entries(annotationsOf(kind)).map(([key, values]) => [
    key,
    { type: 'string', ...(values.length && { enum: values }) },
  ]);
  const metadata = {
    type: 'object',
    properties: {
      ...texts('name', 'namespace'),
      labels: TEXT_MAP,
      annotations: { ...TEXT_MAP, properties: Object.fromEntries(annotations) },
    },
    required: ['name'],
  };
  return {
    type: 'object',
    properties: {
      apiVersion: { type: 'string', enum: [apiVersion] },
      kind: { type: 'string', enum: [name] },
      metadata,
      ...body.properties,
    },
    required: ['apiVersion', 'kind', 'metadata', ...(body.required ?? [])],
  };
}

/** What a user may write, by the name of its kind. Each `spec` is the CRD's own. */
export function manifestSchemas(kinds: Kind[]): Map<string, OpenApiSchema> {
  return new Map([
    ...kinds.map((kind) => {
      const spec = blockSchema(kindFields(kind).spec);
      return [
        kind.kind,
        objectSchema(kind, kind.apiVersion, kind.kind, { properties: { spec }, required: spec.required && ['spec'] }),
      ] as const;
    }),
    ...Object.entries(COMPANIONS).map(
      ([name, properties]) => [name, objectSchema(undefined, 'v1', name, { properties })] as const,
    ),
  ]);
}
