import { shortName } from '../../api/resource-name.ts';
import type { Identity } from './identity.ts';

/** What a field may point at. */
export interface Reference {
  kind: string;
  /**
   * The one spelling that is sent and compared, from any other: the target's resource name, an `external` value, or
   * what the API returns. A short form is completed from the identity of the object that refers.
   */
  canonical: (value: string, from: Identity) => string;
}

/** Takes `ID` or `COLLECTION/ID`. */
function topLevel(kind: string, collection: string): Reference {
  return { kind, canonical: (value) => (value.includes('/') ? value : `${collection}/${value}`) };
}

export const projectReference = topLevel('Project', 'projects');
export const folderReference = topLevel('Folder', 'folders');
export const organizationReference = topLevel('Organization', 'organizations');
export const billingAccountReference = topLevel('BillingAccount', 'billingAccounts');

/** An email address, with which a service account's name ends. */
export const serviceAccountReference: Reference = { kind: 'IAMServiceAccount', canonical: shortName };

export const keyRingReference: Reference = {
  kind: 'KMSKeyRing',
  canonical: (value) => value.replace(/^([^/]+)\/([^/]+)\/([^/]+)$/, 'projects/$1/locations/$2/keyRings/$3'),
};

/** Compute names the version of the key that it used. */
export const cryptoKeyReference: Reference = {
  kind: 'KMSCryptoKey',
  canonical: (value) => value.replace(/^\/|\/cryptoKeyVersions\/\d+$/g, ''),
};

/** For a target whose value is passed on as it is written. */
export function plainReference(kind: string): Reference {
  return { kind, canonical: (value) => value };
}

/** Takes a full name, or the id of a resource in the same project and location. */
export function locatedReference(kind: string, collection: string): Reference {
  return {
    kind,
    canonical: (value, { project, location }) =>
      value.includes('/') ? value : `projects/${project}/locations/${location}/${collection}/${value}`,
  };
}

export const edgeClusterReference = locatedReference('EdgeContainerCluster', 'clusters');
