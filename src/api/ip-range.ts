import ipaddr from 'ipaddr.js';

export type IpFamily = 4 | 6;

/** The addresses from `first` to `last`, both included. One address is a range too. */
export interface IpRange {
  family: IpFamily;
  first: bigint;
  last: bigint;
}

export interface Cidr extends IpRange {
  prefix: number;
  /** Whether it was written with an address other than its first, as `10.0.0.1/16` is. */
  hostBits: boolean;
}

const BITS = { 4: 32, 6: 128 } as const;

export function parseAddress(text: string): IpRange | undefined {
  // The library also takes forms such as `10.1` and `fe80::1%eth0`, which no API does.
  const family = ipaddr.IPv4.isValidFourPartDecimal(text)
    ? 4
    : !text.includes('%') && ipaddr.IPv6.isValid(text)
      ? 6
      : undefined;
  if (!family) return undefined;
  const value = ipaddr
    .parse(text)
    .toByteArray()
    .reduce((total, byte) => (total << 8n) | BigInt(byte), 0n);
  return { family, first: value, last: value };
}

export function cidrAt(family: IpFamily, address: bigint, prefix: number): Cidr {
  const size = 1n << BigInt(BITS[family] - prefix);
  const first = address - (address % size);
  return { family, first, last: first + size - 1n, prefix, hostBits: first !== address };
}

export function parseCidr(text: string): Cidr | undefined {
  const [, written = '', prefix] = /^([^/]+)\/(0|[1-9]\d{0,2})$/.exec(text) ?? [];
  const address = parseAddress(written);
  return address && Number(prefix) <= BITS[address.family]
    ? cidrAt(address.family, address.first, Number(prefix))
    : undefined;
}

/** A load balancer's pool entry: a CIDR block, or `FIRST-LAST` in order. */
export function parseCidrOrRange(text: string): IpRange | undefined {
  const ends = text.split('-');
  if (ends.length !== 2) return parseCidr(text);
  const [from, to] = ends.map((end) => parseAddress(end.trim()));
  return from && to && from.family === to.family && from.first <= to.first ? { ...from, last: to.first } : undefined;
}

export function formatAddress(family: IpFamily, address: bigint): string {
  const bytes = Buffer.from(address.toString(16).padStart(BITS[family] / 4, '0'), 'hex');
  return ipaddr.fromByteArray([...bytes]).toString();
}

export const formatCidr = ({ family, first, prefix }: Cidr): string => `${formatAddress(family, first)}/${prefix}`;

export const rangeSize = ({ first, last }: IpRange): bigint => last - first + 1n;

export const overlaps = (a: IpRange, b: IpRange): boolean =>
  a.family === b.family && a.first <= b.last && b.first <= a.last;

export const contains = (outer: IpRange, inner: IpRange): boolean =>
  outer.family === inner.family && outer.first <= inner.first && inner.last <= outer.last;

/** Some two of the items whose ranges overlap, found by sorting. */
export function findOverlap<T extends { range: IpRange }>(items: T[]): [T, T] | undefined {
  const sorted = items.toSorted((a, b) => a.range.family - b.range.family || Number(a.range.first - b.range.first));
  const at = sorted.findIndex((item, index) => index > 0 && overlaps(sorted[index - 1]!.range, item.range));
  return at < 0 ? undefined : [sorted[at - 1]!, sorted[at]!];
}

let privateBlocks: Cidr[] | undefined;

/** Whether a range lies inside RFC 1918, or for IPv6 inside RFC 4193. */
export function isPrivate(range: IpRange): boolean {
  privateBlocks ??= ['10.0.0.0/8', '172.16.0.0/12', '192.168.0.0/16', 'fc00::/7'].map((block) => parseCidr(block)!);
  return privateBlocks.some((block) => contains(block, range));
}
