import type { IncomingHttpHeaders } from 'node:http';
import { ApiError } from '../api/api-error.ts';
import { digest } from '../cloud/kernel/ids.ts';
import { readAccessToken } from './proxy/access-token.ts';

export function isLoopback(host: string): boolean {
  return /^(127(\.\d{1,3}){3}|localhost|::1|\[::1\])$/.test(host);
}

const withoutPort = (host: string): string => host.replace(/:\d+$/, '').toLowerCase();

/** The service that a Host header or a gRPC authority names, such as `container` for `container.googleapis.com:443`. */
export function serviceOfHost(host = ''): string | undefined {
  return /^([a-z0-9]+)\.(googleapis\.com|localhost)$/.exec(withoutPort(host))?.[1];
}

export function checkToken(authorization: string | undefined, token: string | undefined): ApiError | undefined {
  // Comparing digests keeps the time taken from saying how much of the token was right.
  if (token === undefined || digest(authorization?.replace(/^bearer +/i, '') ?? '') === digest(token)) return undefined;
  return new ApiError(
    'UNAUTHENTICATED',
    'This Slipway server needs its token: send it as a bearer token, or set SLIPWAY_TOKEN',
  );
}

/**
 * A server with a token serves whoever has it. One without is on loopback, where the danger is a web page: it can
 * send a request from its own origin, or point a name of its own at 127.0.0.1.
 */
export function checkAccess(
  { host = '', origin, authorization }: IncomingHttpHeaders,
  token: string | undefined,
  needsNoToken = false,
): ApiError | undefined {
  if (origin !== undefined && origin !== `http://${host}` && origin !== `https://${host}`) {
    return new ApiError('PERMISSION_DENIED', `Slipway does not serve pages from the origin ${origin}`);
  }
  if (token === undefined && !isLoopback(withoutPort(host)) && !serviceOfHost(host)) {
    return new ApiError('PERMISSION_DENIED', `Slipway does not serve the host ${host}`);
  }
  if (needsNoToken) return undefined;
  if ((readAccessToken(authorization)?.expiresAt ?? Infinity) < Date.now())
    return new ApiError('UNAUTHENTICATED', 'Request had invalid authentication credentials: the token has expired.');
  return checkToken(authorization, token);
}
