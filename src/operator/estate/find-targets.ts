import { getPath, isObject } from '../../api/json.ts';
import type { SpecFields } from '../../connector/kinds/kind-fields.ts';
import type { ObjectName } from '../../connector/manifests/resolve-manifest.ts';

/** Another object, or a Secret, that a spec names. */
export interface Target extends ObjectName {
  kind: string;
}

/** It takes a spec that has not been checked. */
export function findTargets(fields: SpecFields, block: unknown, namespace: string): Target[] {
  return Object.entries(isObject(block) ? block : {}).flatMap(([key, value]) => {
    const field = fields.get(key);
    if (!field || field.rule.output || !['block', 'reference', 'secret'].includes(field.type)) return [];
    const items = field.shape === 'one' ? [value] : Object.values(value ?? {});
    return items.flatMap((item): Target[] => {
      if (field.type === 'block') return findTargets(field.fields, item, namespace);
      const name = getPath(item, field.rule.ref ? 'name' : 'valueFrom.secretKeyRef.name');
      if (typeof name !== 'string') return [];
      const elsewhere = getPath(item, 'namespace') as string | undefined;
      return [{ kind: field.rule.ref?.kind ?? 'Secret', namespace: elsewhere ?? namespace, name }];
    });
  });
}
