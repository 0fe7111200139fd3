/** One fault in what the user wrote. */
export interface Problem {
  file: string;
  line?: number;
  message: string;
}

export function formatPlace(file: string, line: number | undefined): string {
  return line ? `${file}:${line}` : file;
}

/** Every fault found in the input, one `file:line: message` per line. */
export class InputError extends Error {
  override readonly name = 'InputError';
  readonly problems: readonly Problem[];

  constructor(problems: readonly Problem[]) {
    const sorted = problems.toSorted((a, b) => a.file.localeCompare(b.file) || (a.line ?? 0) - (b.line ?? 0));
    const lines = sorted.map(({ file, line, message }) => `${formatPlace(file, line)}: ${message}`);
    super([...(lines.length > 1 ? [`the input has ${lines.length} faults`] : []), ...lines].join('\n'));
    this.problems = sorted;
  }
}
