/** Text such as `${HOME?}` in a script would read as a placeholder, so its `$` is written as an escape. */
export async function formatManifests(manifests: object[], format: 'json' | 'yaml'): Promise<string> {
  const json = JSON.stringify({ apiVersion: 'v1', kind: 'List', items: manifests }, null, 2);
  const escaping = (escape: string): string => json.replace(/\$(?=\{\w+\?\})/g, escape);
  if (format === 'json') return `${escaping('\\u0024')}\n`;
  // A control character in its place makes YAML quote the text, where escapes work.
  const { items } = JSON.parse(escaping('\\u0001')) as { items: object[] };
  const { dump } = await import('js-yaml');
  const documents = items.map((item) => dump(item, { lineWidth: -1 }));
  return documents.join('---\n').replace(/\\x01(?=\{\w+\?\})/g, '\\x24');
}
