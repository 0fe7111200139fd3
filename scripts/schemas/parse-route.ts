import type { Route } from '../../src/api/schema.ts';

/** Parses a google.api.http path template. `jsonPath` turns a dotted path of proto field names into JSON names. */
export function parseRoute(verb: string, template: string, body: string, jsonPath: (path: string) => string): Route {
  const [, path = '', action] = /^\/(.*?)(?::(\w+))?$/.exec(template) ?? [];
  const route: Route = { verb: verb.toUpperCase(), segments: [], variables: [], action };
  for (const [literal, field, pattern = '*'] of path.matchAll(/\{([\w.]+)(?:=([^}]+))?\}|[^/]+/g)) {
    const start = route.segments.length;
    route.segments.push(...(field ? pattern.split('/') : [literal]));
    if (field) route.variables.push({ field: jsonPath(field), start, end: route.segments.length });
  }
  if (body) route.body = body === '*' ? body : jsonPath(body);
  return route;
}
