import { ApiError } from '../../../../api/api-error.ts';
import type { Subnetwork } from '../../../../api/generated/compute.beta.ts';
import { type Cidr, contains, formatAddress, type IpRange, overlaps, parseCidr } from '../../../../api/ip-range.ts';
import type { Context } from '../../../kernel/context.ts';
import { invalidValue } from '../conventions/errors.ts';
import { pathOf } from '../conventions/links.ts';
import { blockKey, INTERNET } from './address-keys.ts';
import { holdersOf, nextFree } from './address-space.ts';

/** Set aside for testing by RFC 2544, so that nothing sent to an external address reaches anyone. */
const EXTERNAL_RANGE = '198.18.0.0/15';

/** A range that blocks are taken from. */
export interface Pool {
  space: string;
  range: IpRange;
}

export function externalPool(): Pool {
  const range = parseCidr(EXTERNAL_RANGE)!;
  return { space: INTERNET, range: { ...range, first: range.first + 1n } };
}

/** A subnet's secondary range, or its primary one less the two addresses reserved at each end. */
export function subnetPool(subnet: Subnetwork, field: string, rangeName?: string): Pool {
  const named = subnet.secondaryIpRanges?.find((range) => range.rangeName === rangeName);
  const range = parseCidr((rangeName ? named : subnet)?.ipCidrRange ?? '');
  if (!range) throw invalidValue(field, rangeName, `The subnetwork '${subnet.name}' has no such IPv4 range.`);
  const usable = rangeName ? range : { ...range, first: range.first + 2n, last: range.last - 2n };
  return { space: subnet.selfLink!, range: usable };
}

export function allocate(cloud: Context, { space, range }: Pool, prefix: number, avoid?: IpRange[]): Cidr {
  const block = nextFree(cloud, space, range, prefix, avoid);
  if (block) return block;
  throw new ApiError('RESOURCE_EXHAUSTED', `IP space of '${pathOf(space)}' is exhausted.`, {
    reason: 'IP_SPACE_EXHAUSTED',
    httpStatus: 400,
  });
}

export const allocateAddress = (cloud: Context, pool: Pool, avoid?: IpRange[]): string =>
  formatAddress(4, allocate(cloud, pool, 32, avoid).first);

/** A block that a caller asks for by its address. */
export interface Wanted {
  field: string;
  text: string;
  block: IpRange;
  /** The path of the resource that asks, and its collection. A reserved address and an instance may share a block. */
  by: { collection: string; name: string };
}

export function checkFree(
  cloud: Context,
  space: string,
  { field, text, block, by }: Wanted,
  avoid: IpRange[] = [],
): void {
  let taken = avoid.some((other) => overlaps(other, block));
  for (const { key, collection, name } of holdersOf(cloud, space, block))
    taken ||= name !== by.name && (collection === by.collection || key !== blockKey(space, block));
  if (taken) throw invalidValue(field, text, `IP '${text}' is already being used by another resource.`);
}

export function checkAvailable(cloud: Context, { space, range }: Pool, wanted: Wanted, avoid?: IpRange[]): void {
  if (!contains(range, wanted.block))
    throw invalidValue(
      wanted.field,
      wanted.text,
      'The requested IP is outside the usable addresses of the subnetwork.',
    );
  checkFree(cloud, space, wanted, avoid);
}
