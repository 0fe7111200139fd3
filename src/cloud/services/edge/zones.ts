import { invalidField } from '../../../api/api-error.ts';
import { locationOf, projectOf } from '../../../api/resource-name.ts';
import type { Context } from '../../kernel/context.ts';
import type { EdgeZone } from '../../world/edge-world.ts';

export const regionOf = (zone: EdgeZone): string => zone.name.split('-', 2).join('-');

/** The zones that a project has in a region, or in all of them for `-`. */
export function zonesIn(cloud: Context, project: string, region: string): EdgeZone[] {
  return cloud.world.edge.zones.filter(
    (zone) => (zone.project ?? project) === project && (region === '-' || regionOf(zone) === region),
  );
}

/** The zone that a cluster or a pool asks for, which must be in its project and region. */
export function requireZone(
  cloud: Context,
  resourceName: string,
  zoneName: string | undefined,
  field: string,
): EdgeZone {
  const region = locationOf(resourceName);
  const zones = zonesIn(cloud, projectOf(resourceName), region);
  const zone = zones.find(({ name }) => name === zoneName);
  if (zone) return zone;
  const known = zones.length
    ? `its zones are ${zones
        .slice(0, 10)
        .map(({ name }) => name)
        .join(', ')}${zones.length > 10 ? ' and more' : ''}`
    : 'it has none';
  throw invalidField(field, `${zoneName ? `"${zoneName}" is not` : 'must name'} an edge zone in ${region}; ${known}`);
}
