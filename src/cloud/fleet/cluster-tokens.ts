import type { Context } from '../kernel/context.ts';
import { digest, randomToken } from '../kernel/ids.ts';
import { authorityOf } from './control-planes.ts';

function signature(cloud: Context, cluster: string, claims: string): string {
  const hmac = process.getBuiltinModule('node:crypto').createHmac('sha256', authorityOf(cloud, cluster).key);
  return hmac.update(`${cluster} ${claims}`).digest('base64url');
}

/** A bearer token for one cluster, which lasts until a time on the cloud's clock. Nothing is stored. */
export function issueClusterToken(cloud: Context, cluster: string, user: string, expiresAt: number): string {
  const claims = Buffer.from(JSON.stringify([user, expiresAt, randomToken()])).toString('base64url');
  return `${claims}.${signature(cloud, cluster, claims)}`;
}

/** Whose token it is, unless it is forged, expired or for another cluster. */
export function userOfClusterToken(cloud: Context, cluster: string, token: string): string | undefined {
  const [claims = ''] = token.split('.', 1);
  // Comparing digests keeps the time taken from saying how much of the signature was right.
  if (digest(token) !== digest(`${claims}.${signature(cloud, cluster, claims)}`)) return undefined;
  const [user, expiresAt] = JSON.parse(Buffer.from(claims, 'base64url').toString()) as [string, number];
  return cloud.now < expiresAt ? user : undefined;
}
