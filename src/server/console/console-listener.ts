import { readFile } from 'node:fs/promises';
import type { IncomingMessage, RequestListener, ServerResponse } from 'node:http';
import { createRequire } from 'node:module';
import { dirname, extname, join } from 'node:path';
import { ApiError } from '../../api/api-error.ts';
import { SLIPWAY_SERVER } from '../../api/slipway-header.ts';
import type { Cloud } from '../../cloud/kernel/start-kernel.ts';
import { checkAccess } from '../access.ts';
import { errorReply } from '../rest/rest-adapter.ts';
import { consoleViews, type ExportManifests } from './console-views.ts';
import type { RequestLog } from './request-log.ts';
import { streamChanges } from './stream-changes.ts';

const HEADERS = {
  server: SLIPWAY_SERVER,
  'content-security-policy':
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; " +
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'",
  'cross-origin-resource-policy': 'same-origin',
  'x-content-type-options': 'nosniff',
  'referrer-policy': 'same-origin',
  'cache-control': 'no-store',
};

const JSON_TYPE = 'application/json; charset=UTF-8';
const TYPES: Record<string, string> = {
  '.html': 'text/html; charset=UTF-8',
  '.js': 'text/javascript; charset=UTF-8',
  '.css': 'text/css; charset=UTF-8',
  '.svg': 'image/svg+xml',
};

const notFound = (path: string): ApiError => new ApiError('NOT_FOUND', `The console has no ${path}`);

async function sendFile(file: string, response: ServerResponse): Promise<void> {
  const folder = dirname(createRequire(import.meta.url).resolve('#console/index.html'));
  const body = await readFile(join(folder, file)).catch(() => Promise.reject(notFound(file)));
  // An asset's name holds its hash.
  if (file !== 'index.html') response.setHeader('cache-control', 'max-age=31536000, immutable');
  response.writeHead(200, { 'content-type': TYPES[extname(file)] }).end(body);
}

/** Serves the console's files, its views and its events. */
export function consoleListener(
  cloud: Cloud,
  token: string | undefined,
  log: RequestLog,
  exportManifests: ExportManifests | undefined,
): RequestListener {
  const views = consoleViews(cloud, log, exportManifests);

  async function answer({ url = '', headers }: IncomingMessage, response: ServerResponse): Promise<void> {
    const [path = ''] = url.split('?', 1);
    const file = path === '/' ? 'index.html' : /^\/console\/(assets\/[\w-]+\.(?:js|css|svg))$/.exec(path)?.[1];
    // The files hold nothing of the cloud, and a browser needs them before it can ask for the token.
    const refusal = checkAccess(headers, token, file !== undefined);
    if (refusal) throw refusal;
    if (file) return sendFile(file, response);
    if (path === '/console/api/events') return streamChanges(cloud, log, response);
    const view = views.get(path.replace('/console/api/', ''));
    if (!view) throw notFound(path);
    const body = JSON.stringify(await view(Object.fromEntries(new URLSearchParams(url.slice(path.length)))));
    response.writeHead(200, { 'content-type': JSON_TYPE }).end(body);
  }

  return (request, response) => {
    if (request.socket.destroyed) return;
    response.setHeaders(new Map(Object.entries(HEADERS)));
    answer(request, response).catch((thrown: unknown) => {
      const { status, body } = errorReply(ApiError.from(thrown));
      response.writeHead(status, { 'content-type': JSON_TYPE }).end(body);
    });
  };
}
