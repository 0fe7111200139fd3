import { type Field, findField, loadSchema } from '../../../api/schema.ts';
import type { MessageType } from './message-type.ts';

export interface FieldPath {
  /** JSON names and map keys. */
  keys: string[];
  /** The fields passed through. */
  fields: Field[];
  /** What the path ends on. Inside a map, that is the map's field without `map`. */
  leaf: Field;
}

/** Follows names, in snake or camel case, through a message; undefined if one does not exist. */
export function resolvePath({ api, type, packed }: MessageType, names: string[]): FieldPath | undefined {
  const schema = loadSchema(api);
  const keys: string[] = [];
  const fields: Field[] = [];
  let leaf: Field = { name: '', protoName: '', type: 'message', of: type };
  for (const name of names) {
    if (leaf.map) {
      leaf = { ...leaf, map: undefined, presence: true };
      keys.push(name);
      continue;
    }
    const message = leaf.type === 'message' ? leaf.of : leaf.type === 'any' ? packed : undefined;
    const field = message && schema.messages[message] ? findField(schema, message, name) : undefined;
    if (!field) return undefined;
    keys.push(field.name);
    fields.push((leaf = field));
  }
  return { keys, fields, leaf };
}
