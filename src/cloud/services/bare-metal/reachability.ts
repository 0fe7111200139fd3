import type { Context } from '../../kernel/context.ts';
import type { BareMetalWorld } from '../../world/bare-metal-world.ts';
import { addressSet } from './address-set.ts';
import { addressesOf, controlPlaneConfig } from './machine-groups.ts';
import type { Resource } from './resources.ts';

const tests = new WeakMap<BareMetalWorld, (address: string) => boolean>();

/** Those of the machines that do not answer. */
export function unreachableAmong({ world: { bareMetal } }: Context, addresses: string[]): string[] {
  if (!tests.has(bareMetal)) tests.set(bareMetal, addressSet(bareMetal.unreachable));
  return addresses.filter(tests.get(bareMetal)!);
}

/** Whether every machine of a cluster's control plane is unreachable. */
export function isCutOff(cloud: Context, cluster: Resource): boolean {
  const addresses = addressesOf(controlPlaneConfig(cluster));
  return addresses.length > 0 && unreachableAmong(cloud, addresses).length === addresses.length;
}
