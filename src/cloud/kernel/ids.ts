/** Loaded on first use, as importing it would add several milliseconds to every start. */
const crypto = (): typeof import('node:crypto') => process.getBuiltinModule('node:crypto');

export function uuid(): string {
  return crypto().randomUUID();
}

/** A secret that is safe in a URL or a header. */
export function randomToken(): string {
  return crypto().randomBytes(32).toString('base64url');
}

/** SHA-256 in hex, for ids and fingerprints that must come out the same each time. */
export function digest(text: string): string {
  return crypto().hash('sha256', text);
}
