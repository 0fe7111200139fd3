import type { JsonObject } from '../../api/json.ts';
import type { Kind } from '../../connector/kinds/kind.ts';
import { kindFields } from '../../connector/kinds/kind-fields.ts';
import { DEFINITIONS, definitionName, kindResource } from './kind-resource.ts';
import { blockSchema, type OpenApiSchema, texts } from './open-api-schema.ts';

const READY = ".status.conditions[?(@.type=='Ready')]";
const COLUMNS = [
  { name: 'Age', type: 'date', jsonPath: '.metadata.creationTimestamp' },
  { name: 'Ready', type: 'string', jsonPath: `${READY}.status` },
  { name: 'Status', type: 'string', jsonPath: `${READY}.reason` },
  { name: 'Status Age', type: 'date', jsonPath: `${READY}.lastTransitionTime` },
];

/** A kind's CustomResourceDefinition, under the names that Config Connector gives it. */
export function customResourceDefinition(kind: Kind): JsonObject {
  const resource = kindResource(kind);
  const [group, version] = kind.apiVersion.split('/');
  const [singular, plural] = [kind.kind.toLowerCase(), resource.plural];
  const shortNames = [`gcp${singular}`, `gcp${plural}`];
  return {
    apiVersion: DEFINITIONS.apiVersion,
    kind: 'CustomResourceDefinition',
    metadata: { name: definitionName(resource), labels: { 'app.kubernetes.io/part-of': 'slipway' } },
    spec: {
      group,
      names: { kind: kind.kind, listKind: `${kind.kind}List`, singular, plural, shortNames, categories: ['gcp'] },
      scope: 'Namespaced',
      versions: [
        {
          name: version,
          served: true,
          storage: true,
          subresources: { status: {} },
          additionalPrinterColumns: COLUMNS,
          schema: { openAPIV3Schema: objectSchema(kind) },
        },
      ],
    },
  };
}

function objectSchema(kind: Kind): OpenApiSchema {
  const fields = kindFields(kind);
  const spec = blockSchema(fields.spec);
  const condition = { type: 'object', properties: texts('type', 'status', 'reason', 'message', 'lastTransitionTime') };
  const status = {
    ...blockSchema(fields.status).properties,
    conditions: { type: 'array', items: condition },
    observedGeneration: { type: 'integer', format: 'int64' },
    observedState: { type: 'object', 'x-kubernetes-preserve-unknown-fields': true },
  };
  return {
    type: 'object',
    properties: {
      ...texts('apiVersion', 'kind'),
      metadata: { type: 'object' },
      spec,
      // It has one writer, so Kubernetes need not record who set each field.
      status: { type: 'object', properties: status, 'x-kubernetes-map-type': 'atomic' },
    },
    ...(spec.required && { required: ['spec'] }),
  };
}
