import { sameJson } from '../../api/json.ts';
import type { KubeClient } from '../../kube/kube-client.ts';
import type { KubeObject } from '../../kube/kube-object.ts';
import type { WatchOptions } from '../../kube/watch-objects.ts';
import { watchDefined } from './watch-defined.ts';

const API_VERSION = 'core.cnrm.cloud.google.com/v1beta1';

interface SettingsObject extends KubeObject {
  spec?: { mode?: string; actuationMode?: string; stateIntoSpec?: string; googleServiceAccount?: string };
}

/** What Config Connector's ConfigConnector and ConfigConnectorContext objects say of a namespace. */
export interface Settings {
  paused: boolean;
  /** The default of `state-into-spec`. */
  merges: boolean;
  /** Config Connector is in namespaced mode, and this namespace has not opted in. */
  lacksContext: boolean;
  /** Whom the namespace wants its calls made as. */
  serviceAccount?: string;
}

export interface SettingsWatch {
  of(namespace: string): Settings;
  synced: Promise<unknown>;
}

/** `onChange` hears of the namespace whose settings changed, or of none if all did. */
export function watchSettings(
  client: KubeClient,
  namespaces: string[] | undefined,
  options: Pick<WatchOptions<never, never>, 'signal' | 'onError'>,
  onChange: (namespace?: string) => void,
): SettingsWatch {
  const specs = new Map<string | undefined, SettingsObject['spec']>();
  const watch = (plural: string, within?: string[]): Promise<unknown> =>
    watchDefined<SettingsObject>(client, { apiVersion: API_VERSION, plural }, within, {
      ...options,
      onChange(now, before) {
        const { namespace } = (now ?? before)!.metadata;
        const spec = now && (now.spec ?? {});
        if (sameJson(specs.get(namespace), spec)) return;
        specs.set(namespace, spec);
        onChange(namespace);
      },
    }).synced;

  return {
    synced: Promise.all([watch('configconnectors'), watch('configconnectorcontexts', namespaces)]),
    of(namespace) {
      const cluster = specs.get(undefined);
      const namespaced = cluster?.mode !== 'cluster';
      const context = namespaced ? specs.get(namespace) : undefined;
      return {
        paused: (context?.actuationMode ?? cluster?.actuationMode) === 'Paused',
        merges: (context?.stateIntoSpec ?? cluster?.stateIntoSpec) === 'Merge',
        lacksContext: Boolean(cluster) && namespaced && !context,
        serviceAccount: context?.googleServiceAccount,
      };
    },
  };
}
