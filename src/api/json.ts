export type JsonObject = Record<string, unknown>;

export function isObject(value: unknown): value is JsonObject {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** The value at a path of keys, given as a list or joined by dots. */
export function getPath(root: unknown, path: string | readonly string[]): unknown {
  let value = root;
  for (const key of typeof path === 'string' ? path.split('.') : path) {
    if (!isObject(value) || !Object.hasOwn(value, key)) return undefined;
    value = value[key];
  }
  return value;
}

/** Assigns as data, even where a user's map key is `__proto__`. */
export function setKey(object: JsonObject, key: string, value: unknown): void {
  if (key !== '__proto__') object[key] = value;
  else Object.defineProperty(object, key, { value, enumerable: true, writable: true, configurable: true });
}

/** Sets the value at a path, making objects on the way. `undefined` removes it, and makes none. */
export function setPath(root: JsonObject, path: string | readonly string[], value: unknown): void {
  const keys = typeof path === 'string' ? path.split('.') : path;
  let object = root;
  for (const key of keys.slice(0, -1)) {
    if (!Object.hasOwn(object, key) || !isObject(object[key])) {
      if (value === undefined) return;
      setKey(object, key, {});
    }
    object = object[key] as JsonObject;
  }
  if (value === undefined) delete object[keys.at(-1)!];
  else setKey(object, keys.at(-1)!, value);
}

/** Deep equality of JSON values, in which a key that holds `undefined` is absent. */
export function sameJson(a: unknown, b: unknown): boolean {
  if (a === b) return true;
  if (Array.isArray(a))
    return Array.isArray(b) && a.length === b.length && a.every((item, at) => sameJson(item, b[at]));
  if (!isObject(a) || !isObject(b)) return false;
  return (
    Object.keys(a).every((key) => sameJson(a[key], getPath(b, [key]))) &&
    Object.keys(b).every((key) => b[key] === undefined || Object.hasOwn(a, key))
  );
}
