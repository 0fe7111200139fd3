import type { z } from 'zod';
import type { bareMetalSchema } from './bare-metal-schema.ts';

export type BareMetalWorld = Required<z.output<typeof bareMetalSchema>>;

export const BARE_METAL_VERSION = /^1\.\d{1,3}\.\d{1,6}(-gke\.\d{1,9})?$/;

export function builtInBareMetal(): BareMetalWorld {
  return {
    versions: [
      '1.33.1200-gke.83',
      '1.34.900-gke.135',
      '1.34.1000-gke.111',
      '1.35.500-gke.142',
      '1.35.600-gke.141',
      '1.36.100-gke.144',
      '1.36.200-gke.118',
    ],
    unreachable: [],
    disputedRules: 'refuse',
  };
}
