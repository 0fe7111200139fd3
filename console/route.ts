import { useSyncExternalStore } from 'react';
import type { FleetKind } from '../src/api/console-views.ts';

export type Query = Partial<Record<string, string>>;

// Routes live in the fragment, since Google's APIs have the server's paths.
function subscribe(onChange: () => void): () => void {
  addEventListener('hashchange', onChange);
  return () => removeEventListener('hashchange', onChange);
}

function parse(hash: string): { path: string; query: Query } {
  const [path = ''] = hash.replace(/^#\/?/, '').split('?', 1);
  return { path, query: Object.fromEntries(new URLSearchParams(/\?.*/.exec(hash)?.[0])) };
}

export const useRoute = (): ReturnType<typeof parse> => parse(useSyncExternalStore(subscribe, () => location.hash));

export function toSearch(query: Query): string {
  const given = Object.entries(query).filter((entry): entry is [string, string] => !!entry[1]);
  return given.length ? `?${new URLSearchParams(given).toString()}` : '';
}

export const linkTo = (path: string, query: Query = {}): string => `#/${path}${toSearch(query)}`;

export const linkToResource = (kind: FleetKind, name: string, query?: Query): string =>
  linkTo(`${kind}/${name}`, query);

/** Changes the page's own settings, with no new entry in the history. */
export function setQuery(changes: Query): void {
  const { path, query } = parse(location.hash);
  history.replaceState(null, '', linkTo(path, { ...query, ...changes }));
  dispatchEvent(new HashChangeEvent('hashchange'));
}
