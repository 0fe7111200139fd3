import { invalidField } from '../../../../api/api-error.ts';
import { findOverlap, type IpRange, parseAddress, parseCidr, parseCidrOrRange } from '../../../../api/ip-range.ts';

/** Addresses as a request wrote them, and where, so that a clash can name both of its sides. */
export interface PlacedRange<Range extends IpRange = IpRange> {
  field: string;
  text: string;
  range: Range;
}

export const describeRange = ({ text, field }: PlacedRange): string => `${text} (${field})`;

export function checkApart(ranges: PlacedRange[]): void {
  const [first, second] = findOverlap(ranges) ?? [];
  if (first && second) throw invalidField(second.field, `${second.text} overlaps ${describeRange(first)}`);
}

function reader<Range extends IpRange>(
  expected: string,
  parse: (text: string) => Range | undefined,
): (field: string, text: string | undefined) => PlacedRange<Range> {
  return (field, text) => {
    if (!text) throw invalidField(field, 'is required');
    const range = parse(text);
    if (!range) throw invalidField(field, `"${text}" is not ${expected}`);
    return { field, text, range };
  };
}

const onlyIpv4 = <Range extends IpRange>(range?: Range): Range | undefined => (range?.family === 4 ? range : undefined);

export const readAddress = reader('an IP address', parseAddress);
export const readIpv4Address = reader('an IPv4 address', (text) => onlyIpv4(parseAddress(text)));
export const readIpv4Cidr = reader('an IPv4 CIDR block', (text) => onlyIpv4(parseCidr(text)));
export const readPoolEntry = reader('a CIDR block or a range such as 10.0.0.1-10.0.0.9', parseCidrOrRange);
