import { useEffect, useState } from 'react';
import { type Query, toSearch } from '../route.ts';
import { callServer, Refusal } from './call-server.ts';
import { changes, type Topic } from './changes.ts';

export interface Loaded<T> {
  data?: T;
  error?: Error;
}

/** One of the server's views, read again after each change. The last answer stays until the next arrives. */
export function useView<T>(view: string, query: Query = {}, topic: Topic = 'cloud'): Loaded<T> {
  const [loaded, setLoaded] = useState<Loaded<T>>({});
  const path = `/console/api/${view}${toSearch(query)}`;
  useEffect(() => {
    const left = new AbortController();
    const { signal } = left;
    let [reading, stale] = [false, false];
    async function read(): Promise<void> {
      stale = true;
      if (reading) return;
      reading = true;
      while (stale && !signal.aborted) {
        stale = false;
        try {
          setLoaded({ data: await callServer<T>(path, { signal }) });
        } catch (thrown) {
          const error = thrown as Error;
          if (!signal.aborted) setLoaded(({ data }) => (error instanceof Refusal || !data ? { error } : { data }));
        }
      }
      reading = false;
    }
    changes.addEventListener(topic, () => void read(), { signal });
    void read();
    return () => left.abort();
  }, [path, topic]);
  return loaded;
}
