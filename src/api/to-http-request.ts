import { ApiError } from './api-error.ts';
import { bindRoute, routePath } from './bind-route.ts';
import { isObject, type JsonObject } from './json.ts';
import { apiInfo, findMethod } from './schema.ts';

export interface HttpRequest {
  /** The first label of the API's host name. */
  service: string;
  verb: string;
  /** With its query. */
  path: string;
  body: string | undefined;
}

function addToQuery(query: URLSearchParams, name: string, value: unknown): void {
  if (Array.isArray(value)) for (const item of value) addToQuery(query, name, item);
  else if (isObject(value)) for (const [key, item] of Object.entries(value)) addToQuery(query, `${name}.${key}`, item);
  else if (value != null) query.append(name, `${value as string | number | boolean}`);
}

/** A call as Google's REST mapping spells it. */
export function toHttpRequest(methodId: string, request: object): HttpRequest {
  const { schema, method } = findMethod(methodId);
  const route = bindRoute(method, request);
  if (!route) throw new ApiError('UNIMPLEMENTED', `${methodId} has no REST form`);
  const rest: JsonObject = { ...request };
  for (const { field } of route.variables) delete rest[field];
  const query = new URLSearchParams();
  if (route.body !== '*') {
    for (const [name, value] of Object.entries(rest)) if (name !== route.body) addToQuery(query, name, value);
  }
  return {
    service: apiInfo(schema.id).service,
    verb: route.verb,
    path: routePath(route, request) + (query.size ? `?${query.toString()}` : ''),
    body: route.body && JSON.stringify(route.body === '*' ? rest : (rest[route.body] ?? {})),
  };
}
