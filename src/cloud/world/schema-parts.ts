import { z } from 'zod';

export const projectId = z
  .string()
  .regex(
    /^([a-z0-9.-]+:)?[a-z][a-z0-9-]*$/,
    'a project id has lowercase letters, digits and hyphens, and starts with a letter',
  );

export const dnsLabel = z
  .string()
  .regex(/^[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?$/, 'use up to 63 lowercase letters, digits and hyphens');

/** YAML reads `rack: 3` and `gpu: true` as other types, but people mean text. */
export const labels = z.record(z.string(), z.union([z.string(), z.number(), z.boolean()]).transform(String));

/** The YAML reader leaves `True` and `TRUE` as text. */
export const flag = z.union([z.boolean(), z.stringbool({ truthy: ['true'], falsy: ['false'] })], 'write true or false');

/** A refinement that reports each item of a list whose key an earlier item has. */
export function unique<T>(
  what: string,
  keyOf: (item: T) => string | undefined,
): (items: T[], context: z.RefinementCtx) => void {
  return (items, context) => {
    const seen = new Set<string | undefined>();
    for (const [at, item] of items.entries()) {
      const key = keyOf(item);
      if (key !== undefined && seen.has(key))
        context.addIssue({ code: 'custom', path: [at], message: `the ${what} ${key} is listed twice` });
      seen.add(key);
    }
  };
}
