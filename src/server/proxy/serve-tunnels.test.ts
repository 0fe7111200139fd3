import { once } from 'node:events';
import type { AddressInfo } from 'node:net';
import { connect, createServer } from 'node:tls';
import { Client, credentials } from '@grpc/grpc-js';
import { fetch, ProxyAgent } from 'undici';
import { expect, onTestFinished, test, vi } from 'vitest';
import { testServer } from '../../../test/support/test-cloud.ts';
import { validUntil } from '../../cloud/fleet/authority.ts';
import { createAuthority, issueServerCertificate } from '../../cloud/fleet/certificates.ts';

const CONFIG = 'https://edgecontainer.googleapis.com/v1/projects/demo-project/locations/us-central1/serverConfig';

async function proxied(options = {}) {
  const { url } = await testServer(options);
  const ca = await (await fetch(`${url}/proxy-ca.pem`)).text();
  const dispatcher = new ProxyAgent({ uri: url, requestTls: { ca } });
  onTestFinished(() => dispatcher.destroy());
  async function send(address: string, init = {}) {
    const response = await fetch(address, { ...init, dispatcher });
    return { status: response.status, body: (await response.json()) as Record<string, string> };
  }
  const token = (form: Record<string, string>) =>
    send('https://oauth2.googleapis.com/token', { method: 'POST', body: new URLSearchParams(form) });
  return { url, ca, send, token };
}

test("a tunnel to one of Google's hosts ends in that API, and one to a host that is not served is refused", async () => {
  const { send } = await proxied();
  expect((await send(CONFIG)).body).toHaveProperty('defaultVersion');
  await expect(send('https://storage.googleapis.com/bucket')).rejects.toThrow();
});

test('gRPC goes through the tunnel too', async () => {
  const { url, ca } = await proxied();
  for (const [name, value] of Object.entries({ grpc_proxy: url, no_grpc_proxy: 'none' })) vi.stubEnv(name, value);
  const client = new Client('edgecontainer.googleapis.com:443', credentials.createSsl(Buffer.from(ca)));
  onTestFinished(() => void (client.close(), vi.unstubAllEnvs()));
  const name = Buffer.from('projects/demo-project/locations/us-central1');
  const asIs = (bytes: Buffer) => bytes;
  const reply = await new Promise((resolve) => {
    const path = '/google.cloud.edgecontainer.v1.EdgeContainer/GetServerConfig';
    const request = Buffer.concat([Buffer.of(0x0a, name.length), name]);
    client.makeUnaryRequest(path, asIs, asIs, request, (error, bytes) => resolve(error ?? bytes!.toString()));
  });
  expect(reply).toContain('REGULAR');
});

test("a key's token names its account, and a request that is no grant is refused", async () => {
  const { send, token } = await proxied();
  const assertion = `e30.${Buffer.from('{"iss":"ci@example.com"}').toString('base64url')}.c2ln`;
  const grant_type = 'urn:ietf:params:oauth:grant-type:jwt-bearer';
  const headers = { authorization: `Bearer ${(await token({ grant_type, assertion })).body.access_token}` };
  expect((await send('https://openidconnect.googleapis.com/v1/userinfo', { headers })).body.email).toBe(
    'ci@example.com',
  );
  expect((await token({ grant_type, assertion: 'words' })).body.error).toBe('invalid_request');
  expect((await token({})).body.error).toBe('unsupported_grant_type');
});

test("a server's token is given only to those who have it", async () => {
  const { send, token } = await proxied({ token: 'secret' });
  expect(await send(CONFIG)).toMatchObject({ status: 401 });
  expect((await token({ grant_type: 'refresh_token', refresh_token: 'guess' })).body.error).toBe('invalid_grant');
  expect((await token({ grant_type: 'refresh_token', refresh_token: 'secret' })).body.access_token).toBe('secret');
});

test.each([
  ['a.googleapis.com', true],
  ['bank.example', false],
])("an authority that is held to Google's domain vouches for %s: %s", async (host, trusted) => {
  const validity = validUntil(Date.now() + 60_000);
  const authority = await createAuthority('CA', validity, 'googleapis.com');
  const { certificate, key } = await issueServerCertificate(authority, host, validity);
  const server = createServer({ cert: certificate, key }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address() as AddressInfo;
  const socket = connect({
    host: '127.0.0.1',
    port,
    servername: host,
    ca: authority.certificate,
    rejectUnauthorized: false,
  });
  onTestFinished(() => void (socket.destroy(), server.close()));
  await once(socket, 'secureConnect');
  expect(socket.authorized).toBe(trusted);
});
