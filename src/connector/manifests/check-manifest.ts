import { isObject, type JsonObject } from '../../api/json.ts';
import type { Kind } from '../kinds/kind.ts';
import { kindFields } from '../kinds/kind-fields.ts';
import { checkAnnotations } from './annotations.ts';
import { asText, checkKeys, checkSpec, describeValue } from './check-spec.ts';
import type { YamlPath } from './line-finder.ts';
import type { Manifest, Metadata, Report } from './manifest.ts';

/** Those after the first four are Kubernetes' own, and come with any object that was read from a cluster. */
const METADATA = `name namespace labels annotations creationTimestamp deletionGracePeriodSeconds deletionTimestamp
  finalizers generateName generation managedFields ownerReferences resourceVersion selfLink uid`.split(/\s+/);

/** Checks all that can be checked of one object without the others. */
export function checkManifest(document: JsonObject, kind: Kind, report: Report): Manifest {
  const { apiVersion, spec = {} } = checkKeys(
    document,
    ['apiVersion', 'kind', 'metadata', 'spec', 'status'],
    [],
    report,
  );
  if (apiVersion !== kind.apiVersion) report(['apiVersion'], `must be ${kind.apiVersion} for kind ${kind.kind}`);
  return {
    kind,
    metadata: checkMetadata(document, kind, report),
    spec: checkSpec(kindFields(kind).spec, spec, ['spec'], report),
  };
}

/** Kubernetes drops what it doesn't know from `metadata`, so people leave remarks there. Prose cannot be a misplaced setting. */
function remarksIn(metadata: unknown): string[] {
  const entries = Object.entries(isObject(metadata) ? metadata : {});
  return entries.flatMap(([key, value]) => (typeof value === 'string' && /\w \w/.test(value) ? [key] : []));
}

export function checkMetadata(document: JsonObject, kind: Kind | undefined, report: Report): Metadata {
  const fields = checkKeys(
    document.metadata ?? {},
    [...METADATA, ...remarksIn(document.metadata)],
    ['metadata'],
    report,
  );
  const checkName = (key: string, value: unknown): string => {
    const name = asText(value) ?? '';
    if (value === undefined) report(['metadata', key], 'is required');
    else if (!/^[a-z0-9]([-.a-z0-9]{0,251}[a-z0-9])?$/.test(name)) {
      report(['metadata', key], `must be lower-case letters, digits, "-" and ".", and is ${describeValue(value)}`);
    }
    return name;
  };
  const metadata = {
    name: checkName('name', fields.name),
    namespace: checkName('namespace', fields.namespace || 'default'),
    labels: checkTextMap(fields.labels, ['metadata', 'labels'], report),
    annotations: checkTextMap(fields.annotations, ['metadata', 'annotations'], report),
  };
  checkAnnotations(metadata, kind, report);
  return metadata;
}

/** Its messages never show a value, as it reads Secrets too. */
export function checkTextMap(value: unknown, path: YamlPath, report: Report): Record<string, string> {
  if (value != null && !isObject(value)) report(path, 'must be a mapping');
  const entries = Object.entries(isObject(value) ? value : {}).map(([key, item]) => {
    const text = asText(item ?? '');
    if (text === undefined) report([...path, key], 'must be text');
    return [key, text ?? ''] as const;
  });
  return Object.fromEntries(entries);
}
