import type { OpenApiSchema } from '../../src/operator/crds/open-api-schema.ts';

function printType(schema: OpenApiSchema, indent: string): string {
  const { type, enum: values, items, properties, additionalProperties, oneOf } = schema;
  if (values) return values.map((value) => JSON.stringify(value)).join(' | ');
  if (items) return `ReadonlyArray<${printType(items, indent)}>`;
  if (type !== 'object') return type === 'integer' ? 'number' : (type ?? 'unknown');
  const choices = oneOf?.flatMap(({ required }) => required!) ?? [];
  const blocks = choices.length
    ? choices.map((chosen) =>
        printBlock(
          { properties, required: [chosen] },
          indent,
          choices.filter((other) => other !== chosen),
        ),
      )
    : properties && [printBlock(schema, indent)];
  const map = additionalProperties && `Record<string, ${printType(additionalProperties, indent)}>`;
  return [blocks?.join(' | '), map].filter(Boolean).join(' & ');
}

function printBlock({ properties = {}, required = [] }: OpenApiSchema, indent: string, barred: string[] = []): string {
  const inner = `${indent}  `;
  const lines = Object.entries(properties).map(([name, field]) => {
    const comment = field.description ? `${inner}/** ${field.description} */\n` : '';
    const type = barred.includes(name) ? 'never' : printType(field, inner);
    return `${comment}${inner}${JSON.stringify(name)}${required.includes(name) ? '' : '?'}: ${type};\n`;
  });
  return lines.length ? `{\n${lines.join('')}${indent}}` : 'Record<string, never>';
}

/** A TypeScript interface for each kind, and their union. */
export function printKindTypes(schemas: Map<string, OpenApiSchema>): string {
  const interfaces = [...schemas].map(([kind, schema]) => `export interface ${kind} ${printType(schema, '')}\n`);
  return [...interfaces, `export type Manifest = ${[...schemas.keys()].join(' | ')};\n`].join('\n');
}
