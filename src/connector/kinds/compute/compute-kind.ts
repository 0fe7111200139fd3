import type { ApiError } from '../../../api/api-error.ts';
import type { FieldTable } from '../field-rule.ts';
import type { Identity } from '../identity.ts';

/** What the descriptions of all Compute kinds have in common. */
export const computeKind = {
  apiVersion: 'compute.cnrm.cloud.google.com/v1beta1',
  // The operations' shape picks the service of the resource's own scope.
  listOperations: 'compute.beta/GlobalOperations.List',
  isBusyError: ({ reason }: ApiError): boolean => reason === 'resourceNotReady',
} as const;

/** Compute's schema marks no field as an output, so each kind lists those that `observedState` shows. */
export function observed(names: string): FieldTable {
  return { observedState: { api: '', fields: { [`{creationTimestamp,id,selfLink,${names}}`]: {} } } };
}

export function inZone({ project, location }: Identity): { project: string; zone?: string } {
  return { project, zone: location };
}

export function inRegion({ project, location }: Identity): { project: string; region?: string } {
  return { project, region: location };
}
