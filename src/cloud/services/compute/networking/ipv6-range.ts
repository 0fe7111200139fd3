import { cidrAt, formatCidr, parseAddress } from '../../../../api/ip-range.ts';
import { digest } from '../../../kernel/ids.ts';

/** An IPv6 block that begins with these groups and goes on as the seed decides. Unlike IPv4, it is not accounted for. */
export function ipv6Range(start: string, seed: string, prefix: number): string {
  const freeDigits = 32 - 4 * start.split(':').length;
  const address = parseAddress(`${start}::`)!.first + BigInt(`0x${digest(seed).slice(0, freeDigits)}`);
  return formatCidr(cidrAt(6, address, prefix));
}
