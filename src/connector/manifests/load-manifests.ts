import { isObject, type JsonObject } from '../../api/json.ts';
import { kindNames, loadKinds } from '../kinds/registry.ts';
import { checkManifest, checkMetadata, checkTextMap } from './check-manifest.ts';
import { describeValue } from './check-spec.ts';
import { didYouMean } from './did-you-mean.ts';
import { formatPlace, InputError, type Problem } from './input-error.ts';
import { type Library, linkManifests, type Loaded } from './link-manifests.ts';
import { formatPath, objectKey, type Report } from './manifest.ts';
import { fillPlaceholders } from './placeholders.ts';
import type { SourceDocument } from './read-documents.ts';

export interface LoadOptions {
  /** What `${NAME?}` placeholders stand for. */
  values?: ReadonlyMap<string, string>;
  defaultProject?: string;
}

/** Checks documents, each alone and then together. Throws one InputError with every fault, those of `earlier` included. */
export async function loadManifests(
  documents: SourceDocument[],
  options: LoadOptions,
  earlier: readonly Problem[] = [],
): Promise<Loaded[]> {
  const problems = [...earlier];
  const kinds = await loadKinds(documents.map(({ value }) => (isObject(value) ? String(value.kind) : '')));
  const library: Library = { objects: new Map(), namespaces: new Map(), secrets: new Map(), complete: !earlier.length };
  const places = new Map<string, () => string>();

  for (const source of documents) {
    const report = reporter(source, problems);
    const document = source.hasPlaceholders
      ? fillPlaceholders(source.value, options.values ?? new Map(), report)
      : source.value;
    if (!isObject(document)) {
      report([], `must be a mapping with apiVersion, kind and metadata, and is ${describeValue(document)}`);
      continue;
    }
    const kindName = typeof document.kind === 'string' ? document.kind : '';
    const kind = kinds.get(kindName);
    if (!kind && kindName !== 'Namespace' && kindName !== 'Secret') {
      const hint = didYouMean(kindName, [...kindNames(), 'Namespace', 'Secret']);
      report(['kind'], kindName ? `${kindName} is not supported${hint}` : 'is required');
      continue;
    }

    const manifest = kind && checkManifest(document, kind, report);
    const metadata = manifest?.metadata ?? checkMetadata(document, undefined, report);
    const key = objectKey(kindName, metadata);
    const first = places.get(key);
    if (first) {
      report(['metadata', 'name'], `repeats ${key}, which is at ${first()}`);
      continue;
    }
    const place = (): string => formatPlace(source.file, source.lineOf(['metadata', 'name']));
    places.set(key, place);
    if (manifest) library.objects.set(key, { manifest, document, place, report });
    else if (kindName === 'Namespace') library.namespaces.set(metadata.name, metadata.annotations);
    else library.secrets.set(key, secretData(document, report));
  }

  const loaded = linkManifests(library, options.defaultProject);
  if (problems.length) throw new InputError(problems);
  return loaded;
}

/** Keeps the first fault at each place: what follows from it would only be noise. */
function reporter(source: SourceDocument, problems: Problem[]): Report {
  const reported: string[] = [];
  return (path, message) => {
    const place = formatPath(path);
    const follows = (earlier: string): boolean =>
      earlier === place || (path.length > 1 && earlier.startsWith(`${place}.`));
    if (reported.length >= 100 || (reported.some(follows) && !message.includes('--set'))) return;
    reported.push(place);
    problems.push({ file: source.file, line: source.lineOf(path), message: `${place || 'the object'} ${message}` });
  };
}

function secretData(document: JsonObject, report: Report): Map<string, string> {
  const decoded = Object.entries(checkTextMap(document.data, ['data'], report)).map(([key, text]) => {
    if (!/^[A-Za-z0-9+/\s]*={0,2}\s*$/.test(text))
      report(['data', key], 'must be base64; plain text goes under stringData');
    return [key, Buffer.from(text, 'base64').toString()] as const;
  });
  return new Map([...decoded, ...Object.entries(checkTextMap(document.stringData, ['stringData'], report))]);
}
