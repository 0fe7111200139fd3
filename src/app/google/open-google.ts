import type { Transport } from '../../api/transport.ts';
import { googleCredentials } from './google-credentials.ts';
import { googleFetch, TEST_SWITCH } from './google-fetch.ts';
import { googleTransport } from './google-transport.ts';

export interface Google {
  name: string;
  description: string;
  account: string;
  transport: Transport;
  close(): Promise<void>;
}

function chosenRate(): number | undefined {
  const text = process.env.SLIPWAY_REQUESTS_PER_SECOND;
  if (text && !(Number(text) > 0))
    throw new Error(`SLIPWAY_REQUESTS_PER_SECOND must be a number above 0, and is "${text}"`);
  return text ? Number(text) : undefined;
}

/** Signs in, so that missing credentials, or Slipway in Google's place, show before anything else is tried. */
export async function openGoogle(): Promise<Google> {
  const rate = chosenRate();
  const simulated = process.env[TEST_SWITCH] === '1';
  const { fetch, close } = googleFetch(simulated);
  try {
    const credentials = await googleCredentials(fetch);
    const { account, quotaProject } = credentials;
    // A name of its own keeps a test's inventories and plans from passing for Google's.
    const name = simulated ? 'google (simulated)' : 'google';
    return {
      name,
      account,
      description: `${name}, as ${account}${quotaProject ? `, on the quota of ${quotaProject}` : ''}`,
      transport: googleTransport(fetch, credentials, rate),
      close,
    };
  } catch (error) {
    await close();
    throw error;
  }
}
