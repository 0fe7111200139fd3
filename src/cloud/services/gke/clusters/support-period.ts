import type { StoredCluster } from '../stored.ts';
import { channelOf } from '../versions.ts';

const MONTH_MS = 30 * 86_400_000;

/** Google supports a minor version for about 14 months, or 24 on the extended channel. Here they run from when the cluster took it. */
export const standardSupportEnd = ({ minorSince }: StoredCluster): number => minorSince + 14 * MONTH_MS;

export const extendedSupportEnd = ({ minorSince }: StoredCluster): number => minorSince + 24 * MONTH_MS;

export const supportEnd = (stored: StoredCluster): number =>
  channelOf(stored.settings) === 'EXTENDED' ? extendedSupportEnd(stored) : standardSupportEnd(stored);
