import { isObject, type JsonObject } from '../../api/json.ts';
import { asText } from '../../connector/manifests/check-spec.ts';
import type { Report } from '../../connector/manifests/manifest.ts';
import type { Declaration } from '../declare-resource.ts';
import { hasUnknown, UNKNOWN } from '../unknown.ts';
import type { Value } from './evaluate.ts';
import type { Expression } from './expression.ts';
import type { ResourceNode } from './read-program.ts';

export type YamlDeclaration = Declaration & { secretOutputs: string[] };

export const NEEDED_EARLY = 'must be no secret, and known before anything is made';

/** Works out a resource's properties and options. Faults are reported by their paths within the resource. */
export async function toDeclaration(
  node: ResourceNode,
  evaluate: (expression: Expression) => Promise<Value>,
  report: Report,
): Promise<YamlDeclaration | void> {
  const { type, name, properties: written } = node;
  // As in Pulumi, a secret covers the whole of the property that holds it, and no other.
  const parts = written.type === 'map' ? written.entries.map((entry) => ({ ...written, entries: [entry] })) : [written];
  const values = await Promise.all(parts.map(evaluate));
  if (values.some(({ data }) => data === UNKNOWN || !isObject(data)))
    return report(['properties'], 'must be a mapping');
  const properties: JsonObject = Object.fromEntries(values.flatMap(({ data }) => Object.entries(data as JsonObject)));
  const secrets = values.flatMap(({ data, secret }) => (secret ? Object.keys(data as JsonObject) : []));
  const early = [...type.inputs.values()].filter((field) => field.rule.identity && field.name !== 'labels');
  const late = early.find((field) => hasUnknown(properties[field.name]) || secrets.includes(field.name));
  if (late) return report(['properties', late.name], NEEDED_EARLY);

  const evaluated = await evaluate(node.options);
  if (evaluated.secret || hasUnknown(evaluated.data)) return report(['options'], NEEDED_EARLY);
  const options = evaluated.data as JsonObject;
  function flag(option: string): boolean {
    const text = asText(options[option] ?? false)?.toLowerCase();
    if (text !== 'true' && text !== 'false') report(['options', option], 'must be true or false');
    return text === 'true';
  }
  function texts(option: string): string[] {
    const value = options[option] ?? [];
    if (Array.isArray(value) && value.every((item) => typeof item === 'string')) return value;
    report(['options', option], 'must be a list of property names');
    return [];
  }
  const secretOutputs = texts('additionalSecretOutputs');
  for (const output of secretOutputs.filter((candidate) => !type.outputs.has(candidate)))
    report(['options', 'additionalSecretOutputs'], `names ${output}, which is not an output`);
  return {
    type,
    name,
    properties,
    secrets: [...secrets, ...secretOutputs.filter((output) => output in properties)],
    secretOutputs,
    options: {
      import: options.import === undefined ? undefined : (asText(options.import) ?? ''),
      protect: flag('protect'),
      retainOnDelete: flag('retainOnDelete'),
      ignoreChanges: texts('ignoreChanges'),
    },
  };
}
