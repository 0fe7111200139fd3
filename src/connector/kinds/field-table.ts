import type { FieldRule, FieldTable } from './field-rule.ts';

/** One level of a table: dotted keys become the `fields` of their first part. */
export function nest(table: FieldTable): Map<string, FieldRule> {
  const rules = new Map<string, FieldRule>();
  const add = (name: string, rule: FieldRule): void => {
    const earlier = rules.get(name);
    const fields = (earlier?.fields ?? rule.fields) && { ...earlier?.fields, ...rule.fields };
    rules.set(name, { ...earlier, ...rule, fields });
  };
  for (const [key, rule] of Object.entries(table)) {
    const dot = key.indexOf('.');
    if (dot >= 0) add(key.slice(0, dot), { fields: { [key.slice(dot + 1)]: rule } });
    else for (const name of key.replace(/[{} ]/g, '').split(',')) add(name, rule);
  }
  return rules;
}

/** A field's dotted path below its parent's place in the API. */
export function apiPath(name: string, rule: FieldRule): string {
  return rule.api ?? (rule.ref ? name.replace(/Ref$/, '') : name);
}

/** The same fields, where the API has them inside a block that the manifest lacks. */
export function under(block: string, table: FieldTable): FieldTable {
  return Object.fromEntries(
    [...nest(table)].map(([name, rule]) => [name, { ...rule, api: `${block}.${apiPath(name, rule)}` }]),
  );
}
