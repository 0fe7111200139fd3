import { type ApiError, invalidField } from './api-error.ts';
import { getPath } from './json.ts';
import type { Method, Route } from './schema.ts';

function fits(pattern: string[], parts: string[]): boolean {
  const sized = pattern.at(-1) === '**' ? parts.length >= pattern.length : parts.length === pattern.length;
  return (
    sized &&
    parts.every((part, at) => {
      const wanted = pattern[at] ?? '**';
      return wanted[0] === '*' ? part !== '' && part !== '.' && part !== '..' && !part.includes('\0') : part === wanted;
    })
  );
}

function valueOf(request: object, field: string): string[] {
  const value = getPath(request, field);
  return typeof value === 'string' || typeof value === 'number' ? String(value).split('/') : [];
}

function mismatch({ segments, variables }: Route, request: object): ApiError {
  const { field, start, end } = variables.find(
    (variable) => !fits(segments.slice(variable.start, variable.end), valueOf(request, variable.field)),
  )!;
  const given = JSON.stringify(valueOf(request, field).join('/'));
  return invalidField(field, `${given} does not have the form ${segments.slice(start, end).join('/')}`);
}

export function fitsRoute({ segments, variables }: Route, request: object): boolean {
  return variables.every(({ field, start, end }) => fits(segments.slice(start, end), valueOf(request, field)));
}

/** The route that the names in a request fit. Refuses a request whose names fit none. */
export function bindRoute(method: Method, request: object): Route | undefined {
  const route = method.routes.find((candidate) => fitsRoute(candidate, request));
  if (!route && method.routes[0]) throw mismatch(method.routes[0], request);
  return route;
}

/** The URL path of a request on a route that it fits. */
export function routePath(route: Route, request: object): string {
  const parts = [...route.segments];
  for (const { field, start, end } of route.variables.toReversed()) {
    parts.splice(start, end - start, ...valueOf(request, field).map(encodeURIComponent));
  }
  return `/${parts.join('/')}${route.action ? `:${route.action}` : ''}`;
}
