import type { JsonObject } from '../../api/json.ts';
import type { Kind } from '../kinds/kind.ts';
import type { YamlPath } from './line-finder.ts';

/** Takes a fault at a path of one document. The message continues a sentence that begins with the path. */
export type Report = (path: YamlPath, message: string) => void;

export interface Metadata {
  name: string;
  namespace: string;
  labels: Record<string, string>;
  annotations: Record<string, string>;
}

/** An object of one of our kinds, checked on its own. Its references are still as they were written. */
export interface Manifest {
  kind: Kind;
  metadata: Metadata;
  spec: JsonObject;
}

/** What tells one object from another: `Kind/name`, with the namespace between unless it is `default`. */
export function objectKey(kind: string, { namespace, name }: { namespace: string; name: string }): string {
  return namespace === 'default' ? `${kind}/${name}` : `${kind}/${namespace}/${name}`;
}

export function formatPath(path: YamlPath): string {
  return path.map((key, at) => (typeof key === 'number' ? `[${key}]` : at ? `.${key}` : key)).join('');
}
