import { once } from 'node:events';
import { createServer } from 'node:https';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';
import { LOOPBACK } from './free-ports.ts';
import type { Keys } from './write-keys.ts';

/** Whose bearer token this is, if it is good. */
export type Authenticate = (token: string) => { username: string; groups?: string[] } | undefined;

/** The API server's authentication webhook, which nobody else can call. */
export async function reviewTokens(
  { authority, server: { certificate, key } }: Keys['inner'],
  authenticate: Authenticate,
): Promise<{ url: string; close(): void }> {
  const server = createServer({ cert: certificate, key, ca: authority, requestCert: true }, (request, response) => {
    json(request)
      .then((review) => {
        const user = authenticate((review as { spec: { token: string } }).spec.token);
        const status = { authenticated: user !== undefined, user };
        response.setHeader('content-type', 'application/json');
        response.end(JSON.stringify({ apiVersion: 'authentication.k8s.io/v1', kind: 'TokenReview', status }));
      })
      .catch(() => response.writeHead(500).end());
  });
  await once(server.listen(0, LOOPBACK), 'listening');
  return {
    url: `https://${LOOPBACK}:${(server.address() as AddressInfo).port}`,
    close: () => server.close().closeAllConnections(),
  };
}
