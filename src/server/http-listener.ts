import type { IncomingMessage, RequestListener, ServerResponse } from 'node:http';
import { ApiError } from '../api/api-error.ts';
import { SLIPWAY_SERVER } from '../api/slipway-header.ts';
import { durationSeconds } from '../api/time.ts';
import type { Cloud } from '../cloud/kernel/start-kernel.ts';
import { checkAccess } from './access.ts';
import type { CallListener } from './call-record.ts';
import { MAX_BODY_BYTES, MAX_SNAPSHOT_BODY_BYTES } from './limits.ts';
import { replyCache } from './reply-cache.ts';
import { errorReply, type RestReply, serveRest } from './rest/rest-adapter.ts';
import { type BatchedCall, isBatchPath, serveBatch } from './rest/serve-batch.ts';

const SIGN_IN_PATH = /^\/(token|oauth2\/v4\/token|v1\/userinfo|proxy-ca\.pem)(\?|$)/;

const tooLarge = (limit: number): ApiError =>
  new ApiError('INVALID_ARGUMENT', `Request payload size exceeds the limit: ${limit} bytes.`, {
    httpStatus: 413,
  });

function readBody(request: IncomingMessage): Promise<string> {
  const limit = request.url === '/slipway/v1/snapshot:load' ? MAX_SNAPSHOT_BODY_BYTES : MAX_BODY_BYTES;
  return new Promise((resolve, reject) => {
    if (Number(request.headers['content-length']) > limit) return reject(tooLarge(limit));
    const chunks: Buffer[] = [];
    let size = 0;
    request.on('data', (chunk: Buffer) => {
      size += chunk.length;
      if (size > limit) reject(tooLarge(limit));
      else chunks.push(chunk);
    });
    request.on('end', () => resolve(new TextDecoder().decode(Buffer.concat(chunks)))).on('error', reject);
  });
}

/** Serves HTTP/1.1: the access rules, then the reply cache, then the REST adapter. */
export function httpListener(
  cloud: Cloud,
  token: string | undefined,
  onCall: CallListener | undefined,
): RequestListener {
  const cache = replyCache(cloud);

  function send(
    request: IncomingMessage,
    response: ServerResponse,
    { status, body, contentType, error }: RestReply,
  ): void {
    const delay = error?.details.find(({ retryDelay }) => retryDelay)?.retryDelay as string | undefined;
    if (delay) response.setHeader('retry-after', Math.ceil(durationSeconds(delay)));
    response.writeHead(status, {
      server: SLIPWAY_SERVER,
      'content-type': contentType ?? 'application/json; charset=UTF-8',
      'content-length': body.length,
    });
    response.end(body);
    onCall?.({ protocol: 'rest', request: `${request.method} ${request.url?.split('?', 1)[0]}`, error });
  }

  async function servePart(call: BatchedCall): Promise<RestReply> {
    const reply = await serveRest(cloud, { ...call, host: 'compute.googleapis.com' });
    onCall?.({ protocol: 'rest', request: `${call.verb} ${call.url.split('?', 1)[0]}`, error: reply.error });
    return reply;
  }

  async function answer(request: IncomingMessage, key: string): Promise<RestReply> {
    const { method: verb = '', url = '', headers } = request;
    const body = verb === 'GET' ? '' : await readBody(request);
    if (SIGN_IN_PATH.test(url)) return (await import('./proxy/serve-sign-in.ts')).serveSignIn(request, body, token);
    const keep = verb === 'GET' ? cache.prepare(key) : undefined;
    // A client that takes Slipway for its proxy sends the whole URL.
    const path = url.replace(/^https?:\/\/[^/]*/, '');
    if (verb === 'POST' && isBatchPath(path)) return serveBatch(headers['content-type'], body, servePart);
    const reply = await serveRest(cloud, { verb, url: path, host: headers.host, body });
    if (reply.cacheable) keep?.(reply.body);
    return reply;
  }

  return (request, response) => {
    const refusal = checkAccess(request.headers, token, SIGN_IN_PATH.test(request.url ?? ''));
    if (refusal) return send(request, response, errorReply(refusal));
    const key = `${request.headers.host}${request.url}`;
    const cached = request.method === 'GET' && cache.get(key);
    if (cached) return send(request, response, { status: 200, body: cached });
    void answer(request, key)
      .catch((thrown: unknown) => errorReply(ApiError.from(thrown)))
      .then((reply) => send(request, response, reply));
  };
}
