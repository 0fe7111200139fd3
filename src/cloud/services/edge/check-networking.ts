import { invalidField } from '../../../api/api-error.ts';
import type { Cluster } from '../../../api/generated/edgecontainer.v1.ts';
import {
  contains,
  findOverlap,
  type IpFamily,
  type IpRange,
  isPrivate,
  overlaps,
  parseAddress,
  parseCidr,
  parseCidrOrRange,
} from '../../../api/ip-range.ts';

export interface NamedRange {
  field: string;
  text: string;
  range: IpRange;
}

const BLOCKS = [
  ['clusterIpv4CidrBlocks', 4],
  ['servicesIpv4CidrBlocks', 4],
  ['clusterIpv6CidrBlocks', 6],
  ['servicesIpv6CidrBlocks', 6],
] as const;

const POOLS = [
  ['externalLoadBalancerIpv4AddressPools', 4],
  ['externalLoadBalancerIpv6AddressPools', 6],
] as const;

export const CIDR_FIELDS = BLOCKS.map(([name]) => `networking.${name}`);

function readBlock(field: string, texts: string[], family: IpFamily): NamedRange {
  const [text = ''] = texts;
  if (texts.length !== 1) throw invalidField(field, `takes exactly one block, not ${texts.length}`);
  const range = parseCidr(text);
  if (range?.family !== family) throw invalidField(field, `"${text}" is not an IPv${family} CIDR block`);
  if (!isPrivate(range))
    throw invalidField(field, `${text} is not inside the private ranges of ${family === 4 ? 'RFC 1918' : 'RFC 4193'}`);
  return { field, text, range };
}

function clusterBlocks({ networking = {} }: Cluster): NamedRange[] {
  return BLOCKS.flatMap(([name, family]) =>
    networking[name] ? readBlock(`networking.${name}`, networking[name], family) : [],
  );
}

export function loadBalancerPools(cluster: Cluster): NamedRange[] {
  return POOLS.flatMap(([field, family]) =>
    (cluster[field] ?? []).map((text) => {
      const range = parseCidrOrRange(text);
      if (range?.family !== family)
        throw invalidField(
          field,
          `"${text}" is neither an IPv${family} CIDR block nor a range from a lower address to a higher`,
        );
      return { field, text, range };
    }),
  );
}

const describeClash = ([a, b]: [NamedRange, NamedRange]): string =>
  `${a.text} in ${a.field} overlaps ${b.text} in ${b.field}`;

/** Refuses what Google does, and returns warnings about what it only advises against. */
export function checkNetworking(cluster: Cluster): string[] {
  const blocks = clusterBlocks(cluster);
  const clash = findOverlap(blocks);
  if (clash) throw invalidField('networking', describeClash(clash));

  const warnings: string[] = [];
  const pools = loadBalancerPools(cluster);
  const poolClash = findOverlap([...blocks, ...pools]);
  if (poolClash) warnings.push(`${describeClash(poolClash)}.`);
  if (blocks.length === 3) warnings.push('Dual stack needs both clusterIpv6CidrBlocks and servicesIpv6CidrBlocks.');
  const regional = parseCidr('10.128.0.0/9')!;
  for (const { field, text, range } of blocks) {
    if (overlaps(range, regional))
      warnings.push(`${text} in ${field} overlaps 10.128.0.0/9, from which Google takes each region's range.`);
  }
  if (cluster.controlPlane?.local && !pools.length)
    warnings.push('A cluster with a local control plane should have load balancer address pools.');
  if (!cluster.controlPlane?.local && pools.length)
    warnings.push('Load balancer address pools are meant for clusters with a local control plane.');

  const vipText = cluster.systemAddonsConfig?.ingress?.ipv4Vip;
  if (vipText) {
    const vip = parseAddress(vipText);
    if (vip?.family !== 4)
      throw invalidField('systemAddonsConfig.ingress.ipv4Vip', `"${vipText}" is not an IPv4 address`);
    if (!pools.some(({ range }) => contains(range, vip)))
      warnings.push(`The ingress address ${vipText} is in none of the load balancer pools.`);
  }
  return warnings;
}

export function checkPoolsOnlyGrow(before: Cluster, after: Cluster): void {
  for (const [field] of POOLS) {
    const kept = new Set(after[field]);
    const lost = before[field]?.find((entry) => !kept.has(entry));
    if (lost) throw invalidField(field, `entries can be added, but "${lost}" cannot be changed or removed`);
  }
}
