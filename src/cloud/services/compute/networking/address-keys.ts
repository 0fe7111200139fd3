import type { Address, NetworkInterface, Subnetwork } from '../../../../api/generated/compute.beta.ts';
import { type IpRange, parseAddress, parseCidr } from '../../../../api/ip-range.ts';
import { pathOf } from '../conventions/links.ts';

/*
 * Who holds which IPv4 addresses is kept in the kernel's table of uses. A space is a network, whose blocks are the
 * ranges of its subnets; or a subnet, whose blocks are addresses and alias ranges; or the internet.
 */
export const INTERNET = 'internet';

export const hex = (address: bigint): string => address.toString(16).padStart(8, '0');

export const spacePrefix = (space: string): string => `compute-ip:${pathOf(space)}:`;

/** Keys sort by their first address, so the one before an address is the only one that can hold it. */
export const blockKey = (space: string, { first, last }: IpRange): string =>
  `${spacePrefix(space)}${hex(first)}-${hex(last)}`;

export function blockOfKey(key: string): IpRange {
  return { family: 4, first: BigInt(`0x${key.slice(-17, -9)}`), last: BigInt(`0x${key.slice(-8)}`) };
}

function ipv4Blocks(texts: (string | undefined)[]): IpRange[] {
  return texts.flatMap((text) => {
    const block = text === undefined ? undefined : text.includes('/') ? parseCidr(text) : parseAddress(text);
    return block?.family === 4 ? [block] : [];
  });
}

export function subnetBlocks({ ipCidrRange, secondaryIpRanges = [] }: Subnetwork): IpRange[] {
  return ipv4Blocks([ipCidrRange, ...secondaryIpRanges.map((range) => range.ipCidrRange)]);
}

export function heldBlocks(nic: NetworkInterface): { space: string; block: IpRange }[] {
  const internal = ipv4Blocks([nic.networkIP, ...(nic.aliasIpRanges ?? []).map(({ ipCidrRange }) => ipCidrRange)]);
  const external = ipv4Blocks((nic.accessConfigs ?? []).map(({ natIP }) => natIP));
  return [
    ...internal.map((block) => ({ space: nic.subnetwork!, block })),
    ...external.map((block) => ({ space: INTERNET, block })),
  ];
}

/** Where a reserved address lies: in its subnet, as a range of its network, or on the internet. */
export function reservedBlock(reserved: Address): { space: string; block: IpRange } | undefined {
  const { address, prefixLength, subnetwork, network } = reserved;
  const [block] = ipv4Blocks([prefixLength ? `${address}/${prefixLength}` : address]);
  return block && { space: subnetwork ?? network ?? INTERNET, block };
}

export function addressKey(address: Address): string | undefined {
  const held = reservedBlock(address);
  return held && blockKey(held.space, held.block);
}
