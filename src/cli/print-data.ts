/** Prints a result for programs to read. */
export async function printData(data: unknown, format: 'json' | 'yaml'): Promise<void> {
  const text =
    format === 'json'
      ? `${JSON.stringify(data, null, 2)}\n`
      : (await import('js-yaml')).dump(data, { skipInvalid: true, noRefs: true, lineWidth: -1 });
  process.stdout.write(text);
}
