import type { Agent, IncomingMessage } from 'node:http';
import { ApiError } from './api-error.ts';
import { fromErrorBody } from './error-body.ts';
import { isObject } from './json.ts';
import { type HttpRequest, toHttpRequest } from './to-http-request.ts';
import { type Transport, toTransport } from './transport.ts';

/** Longer than Compute's `wait` holds a call. */
const SILENCE_LIMIT_MS = 150_000;
const MAX_CONNECTIONS = 32;

export interface HttpTransport extends Transport {
  close(): void;
}

/** A reply's message. Throws the refusal that it holds instead. */
export function parseReply(url: string, status: number, text: string): object {
  let body: unknown;
  try {
    body = JSON.parse(text);
  } catch {
    // A 404 page from some other server must not read as "the resource is absent".
    const code = status >= 500 || status === 429 ? 'UNAVAILABLE' : 'UNKNOWN';
    throw new ApiError(
      code,
      `${url} answered HTTP ${status} with something other than JSON: ${text.slice(0, 200).trim()}`,
    );
  }
  if (status >= 300 || !isObject(body)) throw fromErrorBody(status, body);
  return body;
}

/** Calls a Slipway server over REST. A failure to connect is UNAVAILABLE, with the socket's error as its cause. */
export async function httpTransport(url: string, token?: string): Promise<HttpTransport> {
  const { protocol, hostname, port, pathname } = new URL(url);
  const http = protocol === 'https:' ? await import('node:https') : process.getBuiltinModule('node:http');
  const agent: Agent = new http.Agent({ keepAlive: true, maxSockets: MAX_CONNECTIONS });
  const headers = { 'content-type': 'application/json', ...(token && { authorization: `Bearer ${token}` }) };
  const origin = { host: hostname.replace(/^\[|\]$/g, ''), port, agent, headers, timeout: SILENCE_LIMIT_MS };

  const send = ({ service, verb, path, body }: HttpRequest): Promise<[IncomingMessage, string]> =>
    new Promise((resolve, reject) => {
      const fail = (cause: Error): void =>
        reject(new ApiError('UNAVAILABLE', `Cannot reach ${url}: ${cause.message}`, { cause }));
      const options = { ...origin, method: verb, path: `${pathname.replace(/\/$/, '')}/${service}${path}` };
      const request = http.request(options, (response) => {
        let text = '';
        response.setEncoding('utf8').on('data', (chunk: string) => (text += chunk));
        response.on('end', () => resolve([response, text])).on('error', fail);
      });
      request.on('timeout', () => request.destroy(new Error('it did not answer'))).on('error', fail);
      request.end(body);
    });

  const transport = toTransport(async (method, request) => {
    const [response, text] = await send(toHttpRequest(method, request));
    return parseReply(url, response.statusCode!, text);
  });
  return { ...transport, close: () => agent.destroy() };
}
