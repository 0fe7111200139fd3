import { checkTextMap } from '../connector/manifests/check-manifest.ts';
import { asText } from '../connector/manifests/check-spec.ts';
import type { Report } from '../connector/manifests/manifest.ts';
import { DELETION_POLICIES } from './resource-type.ts';

export const ATTRIBUTION_LABEL = 'goog-pulumi-provisioned';

/** As much of the Google provider's configuration as bears on what is made. */
export interface ProviderSettings {
  project: string | undefined;
  /** The default labels, and the provider's own. */
  labels: Record<string, string>;
  deletionPolicy: string | undefined;
}

/** Pulumi passes all but text as JSON. */
export function fromJsonText(value: unknown): unknown {
  try {
    return typeof value === 'string' ? JSON.parse(value) : value;
  } catch {
    return value;
  }
}

/** `setting` takes a name without `gcp:`, and faults are reported at such a name. */
export function providerSettings(
  setting: (name: string) => unknown,
  defaultProject: string | undefined,
  report: Report,
): ProviderSettings {
  const deletionPolicy = asText(setting('deletionPolicy'));
  if (deletionPolicy && !DELETION_POLICIES.includes(deletionPolicy))
    report(['deletionPolicy'], `must be one of ${DELETION_POLICIES.join(', ')}`);
  const attributes = !/^false$/i.test(asText(setting('addPulumiAttributionLabel')) ?? '');
  return {
    project: asText(setting('project')) || defaultProject,
    labels: {
      ...(attributes && { [ATTRIBUTION_LABEL]: 'true' }),
      ...checkTextMap(fromJsonText(setting('defaultLabels')), ['defaultLabels'], report),
    },
    deletionPolicy,
  };
}
