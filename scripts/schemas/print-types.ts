import type { Field, FieldType, Schema } from '../../src/api/schema.ts';

const TYPES: Record<Exclude<FieldType, 'enum' | 'message'>, string> = {
  string: 'string',
  bytes: 'string',
  bool: 'boolean',
  double: 'number',
  int32: 'number',
  uint32: 'number',
  int64: 'string',
  uint64: 'string',
  timestamp: 'string',
  duration: 'string',
  fieldMask: 'string',
  any: "{ '@type': string; [field: string]: unknown }",
  json: 'unknown',
};

const identifier = (name: string): string => name.replaceAll('.', '_');

function printField(field: Field): string {
  const one = field.type === 'enum' || field.type === 'message' ? identifier(field.of!) : TYPES[field.type];
  return `  ${field.name}?: ${field.repeated ? `${one}[]` : field.map ? `Record<string, ${one}>` : one};\n`;
}

/** TypeScript types for an API's JSON. `Cluster.ControlPlane` is `Cluster_ControlPlane`. */
export function printTypes({ enums, messages, methods }: Schema): string {
  const union = (names: string[]): string => names.map((name) => `'${name}'`).join(' | ');
  return [
    ...Object.entries(enums).map(
      ([name, values]) => `export type ${identifier(name)} = ${union(Object.keys(values))};`,
    ),
    ...Object.entries(messages).map(
      ([name, fields]) => `export type ${identifier(name)} = {\n${fields.map(printField).join('')}};`,
    ),
    'export interface Methods {',
    ...Object.entries(methods).map(
      ([name, method]) =>
        `  '${name}': { request: ${identifier(method.request)}; response: ${identifier(method.response)} };`,
    ),
    '}\n',
  ].join('\n');
}

/** The type that ties each API's id to its methods. */
export function printIndex(schemas: Schema[]): string {
  const entries = schemas.map(({ id }) => `  '${id}': import('./${id}.ts').Methods;\n`);
  const methods = schemas.flatMap(({ id, methods }) =>
    Object.keys(methods).map((name) => `  '${id}/${name}': Apis['${id}']['${name}'];\n`),
  );
  return `export interface Apis {\n${entries.join('')}}\n\nexport interface AllMethods {\n${methods.join('')}}\n`;
}
