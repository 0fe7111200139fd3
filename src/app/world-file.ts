import { dump } from 'js-yaml';
import type { z } from 'zod';
import { getPath } from '../api/json.ts';
import { builtInWorld, DEMO_PROJECT } from '../cloud/world/built-in-world.ts';
import type { WorldConfig } from '../cloud/world/world.ts';
import { worldSchema } from '../cloud/world/world-schema.ts';
import { InputError, type Problem } from '../connector/manifests/input-error.ts';
import { readText, whyUnreadable } from '../connector/manifests/read-text.ts';
import { readYaml, type YamlDocument } from '../connector/manifests/read-yaml.ts';

const HEADER = `# The world that Slipway starts with. A setting that you leave out keeps its built-in value.
#
# Every project exists until you list some; then no others do, unless they are created.
# projects:
#   - id: ${DEMO_PROJECT.id}
#     number: ${DEMO_PROJECT.number}
`;

function toProblems(file: string, { lineOf }: YamlDocument, issue: z.core.$ZodIssue): Problem[] {
  const at = (path: PropertyKey[], message: string): Problem => {
    const keys = path as (string | number)[];
    const shown = keys
      .map((key) => (typeof key === 'number' ? `[${key}]` : `.${key}`))
      .join('')
      .slice(1);
    return { file, line: lineOf(keys), message: shown ? `${shown}: ${message}` : message };
  };
  if (issue.code === 'unrecognized_keys')
    return issue.keys.map((key) => at([...issue.path, key], 'there is no such setting'));
  const missing = issue.code === 'invalid_type' && getPath(issue, 'input') === undefined;
  return [at(issue.path, missing ? 'is required' : issue.message.replace(/^Invalid input: /, ''))];
}

/** Reads a `--config` file, or throws every fault in it by file and line. */
export async function readWorldFile(file: string): Promise<WorldConfig> {
  const text = await readText(file).catch((error: unknown) => {
    throw new InputError([{ file, message: whyUnreadable(error) }]);
  });
  const [document, another] = readYaml(text, file);
  if (another)
    throw new InputError([{ file, line: another.lineOf([]), message: 'a configuration is one YAML document' }]);
  if (!document) return {};
  const { data, error } = worldSchema.safeParse(document.value, { reportInput: true });
  if (error) throw new InputError(error.issues.flatMap((issue) => toProblems(file, document, issue)));
  return data;
}

export function printBuiltInWorld(): string {
  return HEADER + dump(builtInWorld());
}
