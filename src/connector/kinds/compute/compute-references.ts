import { relativeName, shortName } from '../../../api/resource-name.ts';
import type { FieldRule } from '../field-rule.ts';
import { type Identity, isZone, regionOf } from '../identity.ts';
import { plainReference, type Reference } from '../reference.ts';

/** Where a short name is looked for, given the location of the object that refers. */
type Scope = (location: string) => string;

const global: Scope = () => 'global';
const regional: Scope = (location) => `regions/${regionOf(location)}`;
const local: Scope = (location) => (isZone(location) ? `zones/${location}` : `regions/${location}`);

/** The relative name for a URL, a path with or without its project, or a short name. */
function complete(value: string, from: Identity, scope: Scope, collection: string): string {
  const path = relativeName(value);
  if (path.startsWith('projects/')) return path;
  if (path.includes('/')) return `projects/${from.project}/${path}`;
  // A global resource has no location from which to tell a region.
  if (!from.location && scope !== global) return path;
  return `projects/${from.project}/${scope(from.location ?? '')}/${collection}/${path}`;
}

function computeReference(kind: string, scope: Scope, collection: string): Reference {
  return { kind, canonical: (value, from) => complete(value, from, scope, collection) };
}

export const networkReference = computeReference('ComputeNetwork', global, 'networks');
export const subnetworkReference = computeReference('ComputeSubnetwork', regional, 'subnetworks');
export const instanceReference = computeReference('ComputeInstance', local, 'instances');
export const templateReference = computeReference('ComputeInstanceTemplate', global, 'instanceTemplates');
export const diskReference = computeReference('ComputeDisk', local, 'disks');
export const snapshotReference = computeReference('ComputeSnapshot', global, 'snapshots');
export const policyReference = computeReference('ComputeResourcePolicy', regional, 'resourcePolicies');
/** The IP address itself. */
export const addressReference = plainReference('ComputeAddress');

/** For the places where an API wants a resource's id alone. */
export function idReference(kind: string): Reference {
  return { kind, canonical: shortName };
}

/** An id in the manifest, such as a machine type, for which the API has a link in the object's own location. */
export function linked(collection: string, scope = local): FieldRule {
  return {
    convert: {
      toApi: (value, from) => value && complete(value as string, from, scope, collection),
      fromApi: (value) => shortName(value as string),
    },
  };
}

export const linkedGlobally = (collection: string): FieldRule => linked(collection, global);
