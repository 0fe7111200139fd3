import { setTimeout as sleep } from 'node:timers/promises';

/** Waits for this long, or until the signal aborts. */
export function pause(ms: number, signal: AbortSignal): Promise<void> {
  return sleep(ms, undefined, { signal }).catch(() => {});
}
