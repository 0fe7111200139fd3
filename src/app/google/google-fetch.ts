import { EnvHttpProxyAgent, fetch, type RequestInit, type Response } from 'undici';
import { SLIPWAY_SERVER } from '../../api/slipway-header.ts';

export type Fetch = (url: string | URL, init: RequestInit) => Promise<Response>;

/** The wrong side answered. It is no API's error, so it ends the run instead of being tried again. */
export class WrongCloudError extends Error {}

export const TEST_SWITCH = 'SLIPWAY_TEST_AS_GOOGLE';

/** Longer than Compute's `wait` holds a call. */
const SILENCE_LIMIT_MS = 150_000;
const MAX_CONNECTIONS = 32;

/** The way out for tokens and API calls alike, so that both follow HTTPS_PROXY and NO_PROXY, and both check who answers. */
export function googleFetch(expectSlipway: boolean): { fetch: Fetch; close: () => Promise<void> } {
  const dispatcher = new EnvHttpProxyAgent({ connections: MAX_CONNECTIONS, headersTimeout: SILENCE_LIMIT_MS });
  return {
    async fetch(url, init) {
      const response = await fetch(url, { ...init, dispatcher });
      if ((response.headers.get('server') === SLIPWAY_SERVER) === expectSlipway) return response;
      const { host } = new URL(url);
      throw new WrongCloudError(
        expectSlipway
          ? `${TEST_SWITCH} is set, and what answered for ${host} is not Slipway`
          : `Slipway, and not Google, answered for ${host}. Leave "slipway run", or run eval "$(slipway env --unset)"`,
      );
    },
    close: () => dispatcher.destroy(),
  };
}
