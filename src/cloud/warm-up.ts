import { setImmediate as nextTurn, setTimeout as sleep } from 'node:timers/promises';
import { listApis, loadSchema } from '../api/schema.ts';
import { SERVICES } from './open-cloud.ts';

/** Long enough for a client that was waiting for the server to be answered first. */
const DELAY_MS = 20;

/**
 * Loads, a piece at a time, the code and schemas that first calls would otherwise wait for. A server has nothing else to do
 * while its first client is starting.
 */
export async function warmUp(): Promise<void> {
  await sleep(DELAY_MS, undefined, { ref: false });
  const pieces = [
    () => import('./fleet/certificates.ts'),
    ...Object.values(SERVICES),
    ...listApis().map(({ id }) => () => loadSchema(id)),
  ];
  for (const load of pieces) {
    await load();
    await nextTurn(undefined, { ref: false });
  }
}
