import { invalidField } from '../../../api/api-error.ts';

const MAX_LABELS = 64;

/** The rules of Google's resource labels. */
export function checkLabels(labels: Record<string, string> = {}, field = 'labels'): void {
  const entries = Object.entries(labels);
  if (entries.length > MAX_LABELS)
    throw invalidField(field, `there are ${entries.length} labels, and at most ${MAX_LABELS} are allowed`);
  const allowed = 'at most 63 lowercase letters, digits, hyphens and underscores';
  for (const [key, value] of entries) {
    if (!/^[\p{Ll}\p{Lo}][\p{Ll}\p{Lo}\p{N}_-]{0,62}$/u.test(key)) {
      throw invalidField(field, `the key "${key}" must start with a lowercase letter and have ${allowed}`);
    }
    if (!/^[\p{Ll}\p{Lo}\p{N}_-]{0,63}$/u.test(value))
      throw invalidField(field, `the value "${value}" of "${key}" must have ${allowed}`);
  }
}

const isKubernetesName = (text: string): boolean => /^[a-z0-9]([\w.-]{0,61}[a-z0-9])?$/i.test(text);

/** Whether text can be the key of a Kubernetes label, taint or annotation: a name, with an optional DNS prefix. */
export function isKubernetesKey(key: string): boolean {
  const [name = '', prefix, ...rest] = key.split('/').reverse();
  const isDomain = (text: string): boolean =>
    text.length <= 253 && text.split('.').every((label) => /^[a-z0-9]([a-z0-9-]*[a-z0-9])?$/.test(label));
  return !rest.length && isKubernetesName(name) && (prefix === undefined || isDomain(prefix));
}

/** The rules of Kubernetes labels, which nodes carry. */
export function checkKubernetesLabels(labels: Record<string, string> = {}, field: string): void {
  for (const [key, value] of Object.entries(labels)) {
    if (!isKubernetesKey(key)) throw invalidField(field, `"${key}" is not a valid Kubernetes label key`);
    if (value && !isKubernetesName(value))
      throw invalidField(field, `"${value}" is not a valid Kubernetes label value for "${key}"`);
  }
}
