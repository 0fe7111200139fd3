import { ApiError } from '../../../api/api-error.ts';
import type { google_cloud_location_Location as Location } from '../../../api/generated/cloudkms.v1.ts';
import { locationOf } from '../../../api/resource-name.ts';
import { loadSchema, typeUrl } from '../../../api/schema.ts';

const MULTI_REGIONS =
  'global asia asia1 au ca de eur3 eur4 eur5 eur6 eur7 eur8 europe in it nam-eur-asia1 nam3 nam4 nam6 nam7 nam8 nam9 nam10 nam11 nam12 us';
const REGIONS = `africa-south1 asia-east1 asia-east2 asia-northeast1 asia-northeast2 asia-northeast3 asia-south1
  asia-south2 asia-southeast1 asia-southeast2 australia-southeast1 australia-southeast2 europe-central2 europe-north1
  europe-north2 europe-southwest1 europe-west1 europe-west2 europe-west3 europe-west4 europe-west6 europe-west8
  europe-west9 europe-west10 europe-west12 me-central1 me-central2 me-west1 northamerica-northeast1
  northamerica-northeast2 northamerica-south1 southamerica-east1 southamerica-west1 us-central1 us-east1 us-east4
  us-east5 us-south1 us-west1 us-west2 us-west3 us-west4`;

const locationIds = (): string[] => `${MULTI_REGIONS} ${REGIONS}`.split(/\s+/);

/** Google keeps adding locations, so any id that is shaped like a region or a multi-region will do. A zone will not. */
export function requireLocation(name: string): Location {
  const id = locationOf(name);
  if (!/^[a-z]+(-[a-z]+)?\d+$/.test(id) && !locationIds().includes(id))
    throw new ApiError('NOT_FOUND', `"${id}" is not a Cloud KMS location: use a region, a multi-region or global.`);
  return {
    name: name.split('/', 4).join('/'),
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
