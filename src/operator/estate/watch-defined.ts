import type { KubeClient } from '../../kube/kube-client.ts';
import { type KubeObject, pathOf, type Resource } from '../../kube/kube-object.ts';
import { type Watch, type WatchOptions, watchObjects } from '../../kube/watch-objects.ts';
import { DEFINITIONS, definitionName } from '../crds/kind-resource.ts';
import type { OpenApiSchema } from '../crds/open-api-schema.ts';

interface Definition extends KubeObject {
  spec: { versions: { name: string; schema?: { openAPIV3Schema?: OpenApiSchema } }[] };
  status?: { conditions?: { type: string; status: string }[] | null };
}

export interface DefinedWatch<Raw> {
  /** That of the installed CRD; undefined while there is none. */
  schema(): OpenApiSchema | undefined;
  synced: Promise<unknown>;
  put(object: Raw): void;
}

/** Watches a custom resource, in these namespaces or in all, whenever its CRD is installed. */
export function watchDefined<Raw extends KubeObject, Kept extends KubeObject = Raw>(
  client: KubeClient,
  resource: Resource,
  namespaces: string[] | undefined,
  options: WatchOptions<Raw, Kept> & { onDefinition?(): void },
): DefinedWatch<Raw> {
  const watches = new Map<string | undefined, Watch<Raw, Kept>>();
  let installed: AbortController | undefined;
  let schema: OpenApiSchema | undefined;

  function start(): void {
    installed = new AbortController();
    for (const namespace of namespaces ?? [undefined])
      watches.set(
        namespace,
        watchObjects(client, pathOf(resource, namespace), { ...options, signal: installed.signal }),
      );
  }

  function stop(): void {
    installed?.abort();
    installed = undefined;
    for (const { objects } of watches.values())
      for (const object of objects.values()) options.onChange?.(undefined, object);
    watches.clear();
  }

  options.signal.addEventListener('abort', () => installed?.abort());
  const definitions = watchObjects(client, pathOf(DEFINITIONS), {
    fieldSelector: `metadata.name=${definitionName(resource)}`,
    signal: options.signal,
    onError: options.onError,
    keep({ metadata, spec, status }: Definition) {
      const version = spec.versions.find(({ name }) => resource.apiVersion.endsWith(`/${name}`));
      const served = status?.conditions?.some(({ type, status }) => type === 'Established' && status === 'True');
      const { name, uid, resourceVersion } = metadata;
      return served && version ? { metadata: { name, uid, resourceVersion }, ...version.schema } : undefined;
    },
    onChange(now) {
      schema = now?.openAPIV3Schema;
      if (!now) stop();
      else if (installed) options.onDefinition?.();
      else if (!options.signal.aborted) start();
    },
  });

  return {
    schema: () => schema,
    synced: definitions.synced.then(() => Promise.all([...watches.values()].map(({ synced }) => synced))),
    put: (object) => watches.get(namespaces && object.metadata.namespace)?.put(object),
  };
}
