export type Outputs = Record<string, unknown>;

/** A Pulumi program's outputs, to follow the rest of what is printed. */
export function formatOutputs(outputs: Outputs = {}): string {
  const lines = Object.entries(outputs).map(([name, value]) => `  ${name}: ${JSON.stringify(value)}\n`);
  return lines.length ? `\nOutputs:\n${lines.join('')}` : '';
}
