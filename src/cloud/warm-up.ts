import { setImmediate as nextTurn } from 'node:timers/promises';
import { loadSchema } from '../api/schema.ts';
import { prepareAuthority } from './fleet/authority.ts';
import { SERVICES } from './open-cloud.ts';

/**
 * Does, a piece at a time, the slowest things that first calls would otherwise wait for. A server has nothing else to do
 * while its first client is starting.
 */
export async function warmUp(): Promise<void> {
  const pieces = [
    prepareAuthority,
    SERVICES.compute,
    () => loadSchema('compute.beta'),
    SERVICES.edgecontainer,
    SERVICES.container,
  ];
  for (const piece of pieces) {
    await piece?.();
    await nextTurn(undefined, { ref: false });
  }
}
