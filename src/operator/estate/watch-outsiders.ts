import type { KubeClient } from '../../kube/kube-client.ts';
import type { WatchOptions } from '../../kube/watch-objects.ts';
import { watchObjects } from '../../kube/watch-objects.ts';

/** Each holds a connection. Waiters beyond these find out when they next try. */
const MAX_WATCHES = 100;

/** Watches single objects that the operator does not hold, such as Secrets, for as long as someone waits for them. */
export interface Outsiders {
  waitFor(waiter: string, collection: string, name: string): void;
  stopWaiting(waiter: string): void;
  /** Ends the watches that nobody waits for. */
  tidy(): void;
}

export function watchOutsiders(
  client: KubeClient,
  { signal, onError }: Pick<WatchOptions<never, never>, 'signal' | 'onError'>,
  wake: (waiter: string) => void,
): Outsiders {
  const watches = new Map<string, { waiters: Set<string>; stop: AbortController }>();
  signal.addEventListener('abort', () => watches.forEach(({ stop }) => stop.abort()));

  return {
    waitFor(waiter, collection, name) {
      const path = `${collection}/${name}`;
      if (!watches.has(path) && watches.size < MAX_WATCHES && !signal.aborted) {
        const [waiters, stop] = [new Set<string>(), new AbortController()];
        watches.set(path, { waiters, stop });
        watchObjects(client, collection, {
          fieldSelector: `metadata.name=${name.replace(/[\\,=]/g, '\\$&')}`,
          metadataOnly: true,
          signal: stop.signal,
          onError,
          onChange: () => waiters.forEach(wake),
        });
      }
      watches.get(path)?.waiters.add(waiter);
    },
    stopWaiting(waiter) {
      for (const { waiters } of watches.values()) waiters.delete(waiter);
    },
    tidy() {
      for (const [path, { waiters, stop }] of watches) {
        if (waiters.size) continue;
        stop.abort();
        watches.delete(path);
      }
    },
  };
}
