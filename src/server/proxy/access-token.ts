/** What the token endpoint hands out. It proves nothing, and only lets a client's sign-in and refresh run as they would. */
export interface AccessToken {
  email: string;
  /** On the machine's clock, as that is the one by which clients refresh. */
  expiresAt: number;
}

export function printAccessToken({ email, expiresAt }: AccessToken): string {
  return `slipway.${expiresAt}.${Buffer.from(email).toString('base64url')}`;
}

/** Undefined for any other bearer token. */
export function readAccessToken(authorization = ''): AccessToken | undefined {
  const [, expiresAt, email] = /^bearer +slipway\.(\d+)\.([\w-]+)$/i.exec(authorization) ?? [];
  return email ? { email: Buffer.from(email, 'base64url').toString(), expiresAt: Number(expiresAt) } : undefined;
}
