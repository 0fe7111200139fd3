import { ApiError } from '../../api/api-error.ts';
import { bindRoute } from '../../api/bind-route.ts';
import { canonicalMessage } from '../../api/canonical-message.ts';
import { getPath, type JsonObject, setPath } from '../../api/json.ts';
import { apiInfo, findMethod, type Route } from '../../api/schema.ts';
import type { Context } from './context.ts';
import { runSabotaged } from './faults/sabotage.ts';
import { operations } from './operations/operation.ts';
import { usersIn } from './references.ts';
import type { CloudAccess, Handler, PreparedHandler, Service } from './service.ts';
import type { ServiceCatalog } from './service-catalog.ts';

type AnyHandler = Handler<JsonObject, object> | PreparedHandler<JsonObject, object>;

const PROJECT_FIELDS = new Set(['project', 'projectId']);

/** Rewrites the names in a request to use the project's id, and returns that id. */
function resolveProject(
  cloud: Context,
  service: Service,
  route: Route | undefined,
  request: JsonObject,
): string | undefined {
  for (const { field, start } of route?.variables ?? []) {
    const value = String(getPath(request, field));
    const alone = PROJECT_FIELDS.has(field) || route?.segments[start - 1] === 'projects';
    const named = alone ? value : /^projects\/([^/]+)/.exec(value)?.[1];
    if (named === undefined || named === '-' || service.isPublicProject?.(named)) continue;
    const { id } = cloud.projects.require(named);
    if (id !== named) setPath(request, field, alone ? id : cloud.projects.withId(value));
    return id;
  }
  return undefined;
}

/** Runs a call's handler, and gives the reply. */
type Serve = () => object;

/** Returns the function that readies one call for its handler, with the checks that every method shares. */
export function dispatcher(
  services: ServiceCatalog,
  access: CloudAccess,
  hasCallFaults: () => boolean,
): (methodId: string, input: object) => Serve | Promise<Serve> {
  return function dispatch(methodId, input): Serve | Promise<Serve> {
    const { schema, name, method } = findMethod(methodId);
    const api = apiInfo(schema.id);
    const service = services.find(api.id);
    const loading = service ? undefined : services.load([api.service]);
    if (loading) return loading.then(() => dispatch(methodId, input));
    const handler = (service?.handlers as Record<string, AnyHandler> | undefined)?.[name];
    if (!service || !handler) throw new ApiError('UNIMPLEMENTED', `Slipway does not implement ${methodId}`);
    const mergePatch = service.mergePatch && method.routes[0]?.verb === 'PATCH';
    const request = canonicalMessage(schema, method.request, input, { unknownFields: api.unknownFields, mergePatch });
    const route = bindRoute(method, request);

    const run = (work: Parameters<typeof runSabotaged>[2]): object =>
      hasCallFaults() ? runSabotaged(access, methodId, work) : access.run(work);
    const serve = (handle: Handler<JsonObject, object>): object =>
      run((cloud, sabotage) => {
        const project = resolveProject(cloud, service, route, request);
        if (project && /\.(Create|Insert)/.test(name)) cloud.projects.refuseIfDeleted(project);
        cloud.call = { api: api.id, sabotage };
        let response: object | undefined;
        if (service.requestIds && typeof request.requestId === 'string' && request.requestId) {
          service.requestIds.check(request.requestId);
          cloud.call.requestKey = `request:${api.service}:${project}:${request.requestId}`;
          const [first] = usersIn(cloud, operations, cloud.call.requestKey);
          response = first && service.requestIds.view(cloud, first);
        }
        response ??= handle(cloud, request);
        if (project && cloud.store.hasWrites) cloud.projects.add(project);
        try {
          return canonicalMessage(schema, method.response, response, {
            unknownFields: 'ignore',
            omit: 'inputOnly',
            knownEnumsOnly: api.id !== service.api,
          });
        } catch (cause) {
          throw new ApiError('INTERNAL', `${methodId} made a malformed reply: ${ApiError.from(cause).message}`, {
            cause,
          });
        }
      });

    if (typeof handler === 'function') return () => serve(handler);
    access.run((cloud) => resolveProject(cloud, service, route, request));
    return handler
      .prepare(access, request)
      .then((prepared) => () => serve((cloud) => handler.handle(cloud, request, prepared)));
  };
}
