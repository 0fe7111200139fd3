import { ApiError } from '../../../api/api-error.ts';
import type { google_cloud_location_Location as Location } from '../../../api/generated/cloudkms.v1.ts';
import { locationOf, locationPrefix } from '../../../api/resource-name.ts';
import { loadSchema, typeUrl } from '../../../api/schema.ts';
import { REGIONS } from '../../world/regions.ts';

const MULTI_REGIONS =
  'global asia asia1 au ca de eur3 eur4 eur5 eur6 eur7 eur8 europe in it nam-eur-asia1 nam3 nam4 nam6 nam7 nam8 nam9 nam10 nam11 nam12 us';

const locationIds = (): string[] => [...MULTI_REGIONS.split(' '), ...REGIONS];

/** Google keeps adding locations, so any id that is shaped like a region or a multi-region will do. A zone will not. */
export function requireLocation(name: string): Location {
  const id = locationOf(name);
  if (!/^[a-z]+(-[a-z]+)?\d+$/.test(id) && !locationIds().includes(id))
    throw new ApiError('NOT_FOUND', `"${id}" is not a Cloud KMS location: use a region, a multi-region or global.`);
  return {
    name: locationPrefix(name),
    locationId: id,
    metadata: {
      '@type': typeUrl(loadSchema('cloudkms.v1'), 'LocationMetadata'),
      hsmAvailable: true,
      ekmAvailable: id !== 'global',
    },
  };
}

export function kmsLocations(project: string): Location[] {
  return locationIds().map((id) => requireLocation(`${project}/locations/${id}`));
}
