import { once } from 'node:events';
import { request } from 'node:http';
import { connect } from 'node:net';
import { json } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, onTestFinished, test } from 'vitest';
import { clusterBody, PARENT } from '../../test/support/edge-fixtures.ts';
import { testServer } from '../../test/support/test-cloud.ts';
import { httpTransport } from '../api/http-transport.ts';
import { MAX_BODY_BYTES } from './limits.ts';

const CLUSTERS = `/edgecontainer/v1/${PARENT}/clusters`;

/** Unlike fetch, this sends any Host, and a body in chunks. */
async function send(url: string, headers: Record<string, string>, chunks: string[] = []) {
  const outgoing = request(url, { headers, method: chunks.length ? 'POST' : 'GET', agent: false });
  for (const chunk of chunks) outgoing.write(chunk);
  const [response] = await once(outgoing.end(), 'response');
  return { status: response.statusCode, body: await json(response) };
}

/** Writes pieces with pauses between them, and gives the first bytes of the answer. */
async function sendPieces(url: string, pieces: string[]) {
  const socket = connect({ port: Number(new URL(url).port), host: '127.0.0.1', noDelay: true });
  onTestFinished(() => void socket.destroy());
  const answer = once(socket, 'data');
  for (const piece of pieces) {
    socket.write(piece, 'latin1');
    await sleep(10);
  }
  return (await answer)[0] as Buffer;
}

describe('access', () => {
  test.each([
    [{ host: 'localhost:1' }, 200],
    [{ host: '[::1]:1' }, 200],
    [{ host: 'localhost:1', origin: 'http://localhost:1' }, 200],
    [{ host: 'page.example' }, 403],
    [{ host: 'page.example', origin: 'http://page.example' }, 403],
    [{ host: '127.0.0.1.page.example' }, 403],
    [{ host: 'localhost:1', origin: 'http://localhost:2' }, 403],
    [{ origin: 'https://page.example' }, 403],
    [{ origin: 'null' }, 403],
  ])('on loopback, %j gets %i, even once the reply is cached', async (headers, status) => {
    const { url } = await testServer();
    await send(url + CLUSTERS, {});
    expect((await send(url + CLUSTERS, headers)).status).toBe(status);
  });

  test('off loopback there is a token, which every request needs', async () => {
    const { url, token } = await testServer({ host: '0.0.0.0' });
    expect(token).toMatch(/^[\w-]{40,}$/);
    expect((await send(url + CLUSTERS, { authorization: `Bearer ${token}`, host: 'build-box' })).status).toBe(200);
    for (const headers of [{ host: 'build-box' }, { authorization: 'Bearer wrong' }, { authorization: 'Bearer' }])
      expect(await send(url + CLUSTERS, headers)).toMatchObject({
        status: 401,
        body: { error: { status: 'UNAUTHENTICATED' } },
      });
  });

  test('as a proxy it refuses at once', async () => {
    const answer = await sendPieces((await testServer()).url, ['CONNECT files.example:443 HTTP/1.1\r\n\r\n']);
    expect(answer.toString()).toMatch(/^HTTP\/1.1 403 /);
  });
});

test("Google's host name picks the API", async () => {
  const { url } = await testServer();
  const { body } = await send(`${url}/v1/${PARENT}/serverConfig`, { host: 'edgecontainer.googleapis.com' });
  expect(body).toHaveProperty('defaultVersion', '1.12.0');
});

describe('limits', () => {
  test('a body that is too large is refused, whether or not its length is declared', async () => {
    const { url, rest } = await testServer();
    const refused = { status: 413, body: { error: { message: expect.stringContaining('exceeds the limit') } } };
    const half = ' '.repeat(MAX_BODY_BYTES / 2 + 1);
    expect(await rest('POST', CLUSTERS, half + half)).toMatchObject(refused);
    expect(await send(url + CLUSTERS, {}, [half, half])).toMatchObject(refused);
  });

  test('a body just below the limit is read whole', async () => {
    const { rest } = await testServer();
    const body = JSON.stringify(clusterBody()).padStart(MAX_BODY_BYTES);
    expect((await rest('POST', `${CLUSTERS}?clusterId=a`, body)).status).toBe(200);
  });

  test('deep nesting is refused', async () => {
    const body = `{"labels":${'['.repeat(500_000)}${']'.repeat(500_000)}}`;
    expect((await (await testServer()).rest('POST', `${CLUSTERS}?clusterId=a`, body)).status).toBe(400);
  });
});

describe('one port', () => {
  test('knows HTTP/2 from a preface that comes a byte at a time', async () => {
    const answer = await sendPieces((await testServer()).url, [
      'P',
      'R',
      'I',
      ' * HTTP/2.0\r\n\r\nSM\r\n\r\n',
      '\0\0\0\x04\0\0\0\0\0',
    ]);
    const SETTINGS_FRAME = 4;
    expect(answer[3]).toBe(SETTINGS_FRAME);
  });

  test('knows HTTP/1.1 from a verb that begins in the same way', async () => {
    const pieces = ['P', `OST ${CLUSTERS} HTTP/1.1\r\nhost: localhost\r\n`, 'content-length: 2\r\n\r\n{', '}'];
    expect((await sendPieces((await testServer()).url, pieces)).toString()).toMatch(/^HTTP\/1.1 400 [^]*clusterId/);
  });

  test('a taken port is named', async () => {
    const port = Number(new URL((await testServer()).url).port);
    await expect(testServer({ port })).rejects.toThrow(`Port ${port} is in use`);
  });
});

describe('cached replies', () => {
  test('are never older than the last write, under concurrent reads', async () => {
    const { rest } = await testServer();
    await rest('POST', `${CLUSTERS}?clusterId=a`, clusterBody());
    const read = () => rest('GET', `${CLUSTERS}/a`);
    for (let round = 0; round < 20; round++) {
      const labels = { round: String(round) };
      await Promise.all([read(), rest('PATCH', `${CLUSTERS}/a?updateMask=labels`, { labels }), read(), read()]);
      expect((await read()).body.labels).toEqual(labels);
    }
  });

  test('follow the clock, and never include a credential', async () => {
    const { rest, cloud } = await testServer({ pace: 'manual' });
    await rest('POST', `${CLUSTERS}?clusterId=a`, clusterBody());
    expect((await rest('GET', `${CLUSTERS}/a`)).body.status).toBe('PROVISIONING');
    await cloud.advance(86_400);
    expect((await rest('GET', `${CLUSTERS}/a`)).body.status).toBe('RUNNING');
    const token = async () => (await rest('GET', `${CLUSTERS}/a:generateAccessToken`)).body.accessToken;
    expect(await token()).not.toBe(await token());
  });
});

test('the HTTP transport gives what the cloud itself does, refusals included', async () => {
  const server = await testServer({ token: 'secret' });
  const { url, cloud } = server;
  const transport = await httpTransport(url, 'secret');
  onTestFinished(() => transport.close());
  await transport.call('edgecontainer.v1/EdgeContainer.CreateCluster', {
    parent: PARENT,
    clusterId: 'a',
    cluster: clusterBody(),
  });
  const list = (from: typeof cloud | typeof transport, filter: string) =>
    from
      .call('edgecontainer.v1/EdgeContainer.ListClusters', { parent: PARENT, filter })
      .catch((error) => error.toStatus());
  for (const filter of ['name:"/a" OR "&?#+%"', 'colour=red'])
    expect(await list(transport, filter)).toEqual(await list(cloud, filter));
  await server.close();
  expect(await list(transport, '')).toMatchObject({
    code: 14,
    message: expect.stringContaining(`Cannot reach ${url}`),
  });
});
