import type { z } from 'zod';
import type { gkeSchema } from './gke-schema.ts';

type GkeWorld = Required<z.output<typeof gkeSchema>>;

/** The versions that one release channel offers. */
export type VersionOffer = GkeWorld['regular'];

export function builtInGke(): GkeWorld {
  const regular = ['1.36.0-gke.3302004', '1.35.7-gke.1222000', '1.35.6-gke.1250000', '1.34.9-gke.1655001'];
  return {
    rapid: {
      versions: ['1.36.4-gke.1082000', '1.35.7-gke.1222000', '1.34.9-gke.1655001'],
      defaultVersion: '1.36.4-gke.1082000',
    },
    regular: { versions: regular, defaultVersion: '1.35.7-gke.1222000' },
    stable: {
      versions: ['1.35.6-gke.1250000', '1.34.9-gke.1655001', '1.34.8-gke.1278000'],
      defaultVersion: '1.35.6-gke.1250000',
      upgradeTarget: '1.34.9-gke.1655001',
    },
    extended: {
      versions: [...regular, '1.33.5-gke.2392000', '1.32.13-gke.2268000', '1.31.14-gke.1986000'],
      defaultVersion: '1.35.7-gke.1222000',
      upgradeTarget: '1.32.13-gke.2268000',
    },
    noChannel: {
      versions: ['1.36.4-gke.1082000', ...regular, '1.34.8-gke.1278000'],
      defaultVersion: '1.35.7-gke.1222000',
      upgradeTarget: '1.34.9-gke.1655001',
    },
    zoneCapacity: {},
    maintenancePeriodDays: 92,
    maxConcurrentOperations: null,
  };
}
