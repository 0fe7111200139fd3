import type { Context } from '../../kernel/context.ts';
import { cryptoKeys, keyVersions, notEnabled } from './crypto-keys.ts';

export { cryptoKeys };

export interface KeyAvailability {
  available: boolean;
  /** The full name of the primary version. Empty if the key has none. */
  activeVersion: string;
  problem?: string;
}

/** Whether a key could encrypt now. One that this cloud does not hold may be anywhere, and so counts as available. */
export function keyAvailability(cloud: Context, keyName: string): KeyAvailability {
  const name = cloud.projects.withId(keyName.replace(/^\//, ''));
  const key = cloud.store.get(cryptoKeys, name);
  if (!key) return { available: true, activeVersion: `${name}/cryptoKeyVersions/1` };
  if (!key.primaryName) return { available: false, activeVersion: '', problem: `${name} has no primary version.` };
  const primary = cloud.store.require(keyVersions, key.primaryName);
  if (primary.state === 'ENABLED') return { available: true, activeVersion: primary.name };
  return { available: false, activeVersion: primary.name, problem: notEnabled(primary) };
}
