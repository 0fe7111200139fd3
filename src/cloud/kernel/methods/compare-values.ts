import type { Field, Schema } from '../../../api/schema.ts';

export type Comparable = string | number | bigint;

/** A canonical value, or its absence, as something that `<` orders in the way that its type does. */
export function toComparable(schema: Schema, field: Field, value: unknown): Comparable {
  switch (field.type) {
    case 'int64':
    case 'uint64':
      return BigInt((value as string | undefined) ?? 0);
    case 'timestamp':
      return value ? Date.parse(value as string) : Number.NEGATIVE_INFINITY;
    case 'duration':
      return Number.parseFloat((value as string | undefined) ?? '0');
    case 'enum':
      return schema.enums[field.of!]![value as string] ?? 0;
    case 'bool':
    case 'double':
    case 'int32':
    case 'uint32':
      return Number(value ?? 0);
    default:
      return typeof value === 'string' ? value : '';
  }
}

export function compareValues(a: Comparable, b: Comparable): number {
  return a < b ? -1 : a > b ? 1 : 0;
}
