import { z } from 'zod';
import { dnsLabel } from './schema-parts.ts';

const VERSION_HINT = 'write a version such as 1.35.7-gke.1222000';
const version = z.string(VERSION_HINT).regex(/^1\.\d+\.\d+-gke\.\d+$/, VERSION_HINT);

const offer = z
  .strictObject({
    versions: z.array(version).min(1),
    defaultVersion: version,
    /** Where automatic upgrades take a cluster. Without it, the default version. */
    upgradeTarget: version.optional(),
  })
  .superRefine((given, context) => {
    for (const key of ['defaultVersion', 'upgradeTarget'] as const) {
      if (given[key] && !given.versions.includes(given[key]))
        context.addIssue({ code: 'custom', path: [key], message: `${given[key]} is not among the versions` });
    }
  });

export const gkeSchema = z.strictObject({
  rapid: offer.optional(),
  regular: offer.optional(),
  stable: offer.optional(),
  extended: offer.optional(),
  noChannel: offer.optional(),
  /** The most nodes that a zone can hold, over all projects. A zone that is not listed has no limit. */
  zoneCapacity: z.record(dnsLabel, z.int().min(0)).optional(),
  /** The length of the rolling period in which a maintenance policy must leave 48 hours. */
  maintenancePeriodDays: z.int().min(2).max(366).optional(),
  /** For each cluster. Null means no limit. */
  maxConcurrentOperations: z.int().min(1).nullable().optional(),
});
