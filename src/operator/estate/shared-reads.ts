import { setTimeout as sleep } from 'node:timers/promises';

const GATHER_MS = 20;

/** Those who ask for a key at about the same time share one read, which begins after the last of them asked. */
export function sharedReads<T>(read: (key: string) => Promise<T>): (key: string) => Promise<T> {
  const planned = new Map<string, Promise<T>>();
  async function readSoon(key: string): Promise<T> {
    await sleep(GATHER_MS);
    planned.delete(key);
    return read(key);
  }
  return (key) => {
    if (!planned.has(key)) planned.set(key, readSoon(key));
    return planned.get(key)!;
  };
}
