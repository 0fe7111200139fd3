import {
  type DescEnum,
  type DescField,
  type DescMessage,
  type DescMethod,
  getOption,
  type Registry,
  ScalarType,
} from '@bufbuild/protobuf';
import { FeatureSet_FieldPresence } from '@bufbuild/protobuf/wkt';
import type { ApiSource } from '../../schemas/api-source.ts';
import type { Field, FieldType, Route, Schema } from '../../src/api/schema.ts';
import { parseRoute } from './parse-route.ts';

const SCALARS: Record<ScalarType, FieldType> = {
  [ScalarType.STRING]: 'string',
  [ScalarType.BYTES]: 'bytes',
  [ScalarType.BOOL]: 'bool',
  [ScalarType.DOUBLE]: 'double',
  [ScalarType.FLOAT]: 'double',
  [ScalarType.INT32]: 'int32',
  [ScalarType.SINT32]: 'int32',
  [ScalarType.SFIXED32]: 'int32',
  [ScalarType.UINT32]: 'uint32',
  [ScalarType.FIXED32]: 'uint32',
  [ScalarType.INT64]: 'int64',
  [ScalarType.SINT64]: 'int64',
  [ScalarType.SFIXED64]: 'int64',
  [ScalarType.UINT64]: 'uint64',
  [ScalarType.FIXED64]: 'uint64',
};

const WELL_KNOWN: Record<string, FieldType> = {
  'google.protobuf.Timestamp': 'timestamp',
  'google.protobuf.Duration': 'duration',
  'google.protobuf.FieldMask': 'fieldMask',
  'google.protobuf.Any': 'any',
  'google.protobuf.Struct': 'json',
  'google.protobuf.Value': 'json',
  'google.protobuf.ListValue': 'json',
};

/** google.api.FieldBehavior's numbers. */
const BEHAVIOURS = { 2: 'required', 3: 'outputOnly', 4: 'inputOnly', 5: 'immutable' } as const;

interface HttpRule {
  pattern: { case?: string; value: string };
  body: string;
  additionalBindings: HttpRule[];
}

function jsonPath(message: DescMessage, path: string): string {
  const [head, ...rest] = path.split('.');
  const field = message.fields.find(({ name }) => name === head);
  if (!field) throw new Error(`${message.typeName} has no field ${head}`);
  return rest.length ? `${field.jsonName}.${jsonPath(field.message!, rest.join('.'))}` : field.jsonName;
}

/** Flattens an API's methods, and the messages that they reach, into the table that Slipway loads at run time. */
export function describeApi(source: ApiSource, registry: Registry): Schema {
  const schema: Schema = { id: source.id, package: source.package, methods: {}, messages: {}, enums: {} };
  const option = (name: string, of: DescField | DescMethod): unknown => getOption(of, registry.getExtension(name)!);
  const localName = ({ typeName }: DescMessage | DescEnum): string =>
    typeName.startsWith(`${source.package}.`) ? typeName.slice(source.package.length + 1) : typeName;

  function addEnum(type: DescEnum): string {
    schema.enums[localName(type)] ??= Object.fromEntries(type.values.map(({ name, number }) => [name, number]));
    return localName(type);
  }

  function typeOf(field: DescField): Pick<Field, 'type' | 'of'> {
    if (field.enum) return { type: 'enum', of: addEnum(field.enum) };
    if (!field.message) return { type: SCALARS[field.scalar!] };
    if (field.message.file.name === 'google/protobuf/wrappers') return typeOf(field.message.fields[0]!);
    const type = WELL_KNOWN[field.message.typeName];
    return type ? { type } : { type: 'message', of: addMessage(field.message) };
  }

  function describeField(field: DescField): Field {
    const described: Field = { name: field.jsonName, protoName: field.name, ...typeOf(field) };
    if (field.fieldKind === 'list') described.repeated = true;
    else if (field.fieldKind === 'map') described.map = true;
    else if (field.presence !== FeatureSet_FieldPresence.IMPLICIT) described.presence = true;
    if (field.oneof) described.oneof = field.oneof.name;
    for (const number of option('google.api.field_behavior', field) as (keyof typeof BEHAVIOURS)[]) {
      if (BEHAVIOURS[number]) described[BEHAVIOURS[number]] = true;
    }
    return described;
  }

  function addMessage(message: DescMessage): string {
    const name = localName(message);
    if (!schema.messages[name]) {
      schema.messages[name] = [];
      schema.messages[name] = message.fields.map(describeField);
    }
    return name;
  }

  function addMethod(method: DescMethod, rules: [verb: string, template: string, body?: string][]): void {
    const routes: Route[] = rules.map(([verb, template, body = '']) =>
      parseRoute(verb, template, body, (path) => jsonPath(method.input, path)),
    );
    schema.methods[`${method.parent.name}.${method.name}`] = {
      service: method.parent.typeName,
      request: addMessage(method.input),
      response: addMessage(method.output),
      routes,
    };
  }

  for (const name of source.services) {
    for (const method of registry.getService(`${source.package}.${name}`)!.methods) {
      const rule = option('google.api.http', method) as HttpRule;
      const rules = [rule, ...rule.additionalBindings].filter(({ pattern }) => pattern.case);
      addMethod(
        method,
        rules.map(({ pattern, body }) => [pattern.case!, pattern.value, body]),
      );
    }
  }
  for (const { service, routes } of source.mixins ?? []) {
    for (const method of registry.getService(service)!.methods) {
      const rules = routes[method.name]?.map((rule) => rule.split(' ') as [string, string, string?]);
      if (rules) addMethod(method, rules);
    }
  }
  for (const name of source.packed ?? []) addMessage(registry.getMessage(`${source.package}.${name}`)!);
  return schema;
}
