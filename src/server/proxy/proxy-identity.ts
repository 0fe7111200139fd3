import { mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import { validUntil } from '../../cloud/fleet/authority.ts';
import type { KeyPair } from '../../cloud/fleet/certificates.ts';

/** What the proxy shows its clients. The authority's own key is dropped once it has signed this one certificate. */
export interface ProxyIdentity extends KeyPair {
  /** The certificate that clients are told to trust, as PEM. */
  authority: string;
  renewAt: number;
}

const DOMAIN = 'googleapis.com';
const YEAR_MS = 365 * 86_400_000;

let identity: Promise<ProxyIdentity> | undefined;

async function makeIdentity(): Promise<ProxyIdentity> {
  const { createAuthority, issueServerCertificate } = await import('../../cloud/fleet/certificates.ts');
  const validity = validUntil(Date.now() + 2 * YEAR_MS);
  const authority = await createAuthority('Slipway proxy CA', validity, DOMAIN);
  const pair = await issueServerCertificate(authority, `*.${DOMAIN}`, validity);
  return { ...pair, authority: authority.certificate, renewAt: Date.now() + YEAR_MS };
}

async function loadIdentity(): Promise<ProxyIdentity> {
  const file = join(process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'slipway', 'proxy.json');
  try {
    const kept = JSON.parse(readFileSync(file, 'utf8')) as ProxyIdentity;
    if (kept.renewAt > Date.now()) return kept;
  } catch {
    // There is none yet.
  }
  const made = await makeIdentity();
  try {
    mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
    writeFileSync(`${file}.${process.pid}`, JSON.stringify(made), { mode: 0o600 });
    renameSync(`${file}.${process.pid}`, file);
  } catch {
    // Without a home to write in, each process makes its own.
  }
  return made;
}

/** Kept in the user's cache, since making one takes longer than starting a server. */
export function proxyIdentity(): Promise<ProxyIdentity> {
  return (identity ??= loadIdentity());
}
