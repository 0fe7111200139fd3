import type { IncomingMessage } from 'node:http';
import { getPath } from '../../api/json.ts';
import { checkToken } from '../access.ts';
import type { RestReply } from '../rest/rest-adapter.ts';
import { printAccessToken, readAccessToken } from './access-token.ts';
import { proxyIdentity } from './proxy-identity.ts';

const TOKEN_SECONDS = 3600;
const USER = 'user@example.com';
const JWT_BEARER = 'urn:ietf:params:oauth:grant-type:jwt-bearer';

const reply = (status: number, body: object): RestReply => ({ status, body: Buffer.from(JSON.stringify(body)) });
const refuse = (error: string, description: string): RestReply => reply(400, { error, error_description: description });

/** No signature is checked: Slipway has never seen the key. */
function issuerOf(assertion: string | null): unknown {
  try {
    return getPath(JSON.parse(Buffer.from(assertion?.split('.')[1] ?? '', 'base64url').toString()), 'iss');
  } catch {
    return undefined;
  }
}

function grantToken(form: URLSearchParams, serverToken: string | undefined): RestReply {
  const grant = form.get('grant_type');
  if (grant !== JWT_BEARER && grant !== 'refresh_token')
    return refuse('unsupported_grant_type', `Invalid grant_type: ${grant ?? ''}`);
  const email = grant === JWT_BEARER ? issuerOf(form.get('assertion')) : form.get('refresh_token') && USER;
  if (typeof email !== 'string' || !email)
    return refuse('invalid_request', 'The request needs a refresh_token, or an assertion that is a JWT with an issuer');
  if (checkToken(form.get('refresh_token') ?? '', serverToken))
    return refuse('invalid_grant', 'This Slipway server needs its token: send it as the refresh token');
  const token = serverToken ?? printAccessToken({ email, expiresAt: Date.now() + TOKEN_SECONDS * 1000 });
  return reply(200, { access_token: token, expires_in: TOKEN_SECONDS, token_type: 'Bearer' });
}

/** Serves what a client asks before it has a token: whom to trust, a token, and whose that is. */
export async function serveSignIn(
  { url = '', headers }: IncomingMessage,
  body: string,
  serverToken: string | undefined,
): Promise<RestReply> {
  if (url.includes('/userinfo'))
    return reply(200, { email: readAccessToken(headers.authorization)?.email ?? USER, email_verified: true });
  if (url.includes('/token')) return grantToken(new URLSearchParams(body), serverToken);
  const { authority } = await proxyIdentity();
  return { status: 200, body: Buffer.from(authority), contentType: 'application/x-pem-file' };
}
