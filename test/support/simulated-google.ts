import { generateKeyPairSync } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { onTestFinished, vi } from 'vitest';
import { ApiError } from '../../src/api/api-error.ts';
import { callMethod, toTransport } from '../../src/api/transport.ts';
import type { CallRecord } from '../../src/server/call-record.ts';
import { proxyIdentity } from '../../src/server/proxy/proxy-identity.ts';
import { startServer } from '../../src/server/start-server.ts';
import { scratchFolder, testCloud } from './test-cloud.ts';

export const ACCOUNT = 'deployer@demo-project.iam.gserviceaccount.com';

type Intercept = (method: string, proceed: () => Promise<object>) => Promise<object>;

let privateKey: string | undefined;

function madeUpKey() {
  privateKey ??= generateKeyPairSync('rsa', { modulusLength: 2048 })
    .privateKey.export({ type: 'pkcs8', format: 'pem' })
    .toString();
  return { type: 'service_account', project_id: 'demo-project', client_email: ACCOUNT, private_key: privateKey };
}

export const rateLimited = (retryDelay = '1s') =>
  new ApiError('RESOURCE_EXHAUSTED', 'Quota exceeded', {
    details: [{ '@type': 'type.googleapis.com/google.rpc.RetryInfo', retryDelay }],
  });

/**
 * A cloud behind Slipway's proxy, and the `env` in which a program with a made-up key takes it for Google. `intercept`
 * sees each call by its method's short name.
 */
export async function simulatedGoogle() {
  const [cloud, folder] = [testCloud(), scratchFolder()];
  const calls: CallRecord[] = [];
  const hooks = { intercept: ((_method, proceed) => proceed()) as Intercept };
  const transport = toTransport((method, request) =>
    hooks.intercept(method.split('.').at(-1)!, () => callMethod(cloud, method, request)),
  );
  const uncached = { ...cloud, ...transport, revision: () => Number.NaN };
  const server = await startServer(uncached, { onCall: (call) => calls.push(call) });
  onTestFinished(() => server.close());

  const [key, authority] = [join(folder, 'key.json'), join(folder, 'ca.pem')];
  writeFileSync(key, JSON.stringify(madeUpKey()));
  writeFileSync(authority, (await proxyIdentity()).authority);
  const proxies = { https_proxy: server.url, http_proxy: server.url, no_proxy: '127.0.0.1' };
  const env = {
    ...proxies,
    ...Object.fromEntries(Object.entries(proxies).map(([name, value]) => [name.toUpperCase(), value])),
    GOOGLE_APPLICATION_CREDENTIALS: key,
    METADATA_SERVER_DETECTION: 'none',
    GCE_METADATA_HOST: new URL(server.url).host,
    NODE_EXTRA_CA_CERTS: authority,
    SSL_CERT_FILE: authority,
    SLIPWAY_TEST_AS_GOOGLE: '1',
  };

  /** Moves this process's clock, which is the server's, so that every token out there has expired. */
  function expireTokens() {
    vi.useFakeTimers({ toFake: ['Date'], shouldAdvanceTime: true, now: Date.now() + 2 * 3600_000 });
  }
  onTestFinished(() => void vi.useRealTimers());
  const requests = (pattern: RegExp) => calls.filter(({ request }) => pattern.test(request));
  const writes = () => requests(/^(POST|PUT|PATCH|DELETE) (?!\/token)/).map(({ request }) => request);
  return Object.assign(hooks, { cloud, url: server.url, env, calls, requests, writes, expireTokens });
}
