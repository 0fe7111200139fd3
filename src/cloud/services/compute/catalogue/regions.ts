import { REGION_FACTS, REGIONS } from '../../../world/regions.ts';

export const allRegions = (): string[] => REGIONS;
export const allZones = (): string[] => allRegions().flatMap(zonesOf);

export const isRegion = (name: string): boolean => Object.hasOwn(REGION_FACTS, name);

export function zonesOf(region: string): string[] {
  return isRegion(region) ? Array.from(REGION_FACTS[region]![0], (letter) => `${region}-${letter}`) : [];
}

/** The region of a zone. A region is its own. */
export const regionOf = (place: string): string => place.replace(/-[a-z]$/, '');

export const isZone = (name: string): boolean => zonesOf(regionOf(name)).includes(name);

export const autoRangeOf = (region: string): string => REGION_FACTS[region]![1];
