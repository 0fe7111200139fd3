import { invalidField } from '../../../../api/api-error.ts';
import { isKubernetesKey } from '../../../kernel/methods/check-labels.ts';

const MAX_BYTES = 256 * 1024;

export function checkAnnotations(annotations: Record<string, string> = {}): void {
  let bytes = 0;
  for (const [key, value] of Object.entries(annotations)) {
    if (!isKubernetesKey(key)) {
      const name = 'up to 63 letters, digits, "-", "_" and ".", with a letter or digit at both ends';
      throw invalidField('annotations', `the key "${key}" must be an optional DNS prefix and "/", then ${name}`);
    }
    bytes += Buffer.byteLength(key) + Buffer.byteLength(value);
  }
  if (bytes > MAX_BYTES)
    throw invalidField('annotations', `keys and values total ${bytes} bytes, and at most ${MAX_BYTES} are allowed`);
}
