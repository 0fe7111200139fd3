import { EventSource } from 'eventsource';
import { useEffect, useState } from 'react';
import { authorization } from './call-server.ts';

export type Topic = 'cloud' | 'requests';

/** Has an event for each topic that has changed on the server. */
export const changes = new EventTarget();

/** Feeds `changes` from the server's events, and says whether they are arriving. */
export function useChangeFeed(): boolean {
  const [connected, setConnected] = useState(true);
  useEffect(() => {
    let source: EventSource | undefined;
    // A browser allows six connections to a server, so a hidden tab gives its own back.
    function follow(): void {
      source?.close();
      if (document.hidden) return;
      // The browser's own EventSource cannot send a token.
      source = new EventSource('/console/api/events', {
        fetch: (url, init) => fetch(url, { ...init, headers: { ...init.headers, ...authorization() } }),
      });
      source.onmessage = ({ data }) => changes.dispatchEvent(new Event(String(data)));
      source.onerror = ({ code }) => {
        setConnected(false);
        if (code === 401) changes.dispatchEvent(new Event('cloud'));
      };
      source.onopen = () => {
        setConnected(true);
        for (const topic of ['cloud', 'requests']) changes.dispatchEvent(new Event(topic));
      };
    }
    follow();
    document.addEventListener('visibilitychange', follow);
    return () => {
      source?.close();
      document.removeEventListener('visibilitychange', follow);
    };
  }, []);
  return connected;
}
