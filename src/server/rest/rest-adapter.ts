import { ApiError } from '../../api/api-error.ts';
import { canonicalMessage } from '../../api/canonical-message.ts';
import { toErrorBody } from '../../api/error-body.ts';
import { type ApiConventions, apiInfo, findMethod } from '../../api/schema.ts';
import { callMethod, type Transport } from '../../api/transport.ts';
import { serviceOfHost } from '../access.ts';
import { callFirst } from '../call-first.ts';
import { isCacheable } from '../reply-cache.ts';
import { buildRequest } from './build-request.ts';
import { findRoutes } from './find-routes.ts';

export interface RestRequest {
  verb: string;
  /** The path and query. */
  url: string;
  host: string | undefined;
  body: string;
}

export interface RestReply {
  status: number;
  body: Buffer;
  /** JSON unless it says otherwise. */
  contentType?: string;
  cacheable?: boolean;
  error?: ApiError;
}

export function errorReply(error: ApiError, style: ApiConventions['errors'] = 'status'): RestReply {
  return { status: error.httpStatus, body: Buffer.from(JSON.stringify(toErrorBody(error, style))), error };
}

function encode(methodId: string, response: object, query: URLSearchParams): Buffer {
  const { schema, method } = findMethod(methodId);
  const enumNumbers = (query.get('$alt') ?? query.get('alt'))?.includes('enum-encoding=int');
  const shown = enumNumbers
    ? canonicalMessage(schema, method.response, response, { unknownFields: 'ignore', enumNumbers })
    : response;
  return Buffer.from(JSON.stringify(shown, null, query.get('prettyPrint')?.toLowerCase() === 'true' ? 2 : undefined));
}

/** Answers one REST request from a transport. It never rejects. */
export async function serveRest(transport: Transport, { verb, url, host, body }: RestRequest): Promise<RestReply> {
  const [path = ''] = url.split('?', 1);
  const query = new URLSearchParams(url.slice(path.length));
  let style: ApiConventions['errors'] = 'status';
  try {
    const reply = await callFirst(findRoutes(verb, path, serviceOfHost(host)), async (match) => {
      const { methodId } = match;
      style = apiInfo(findMethod(methodId).schema.id).errors;
      const response = await callMethod(transport, methodId, buildRequest(match, query, body));
      return {
        status: 200,
        body: encode(methodId, response, query),
        cacheable: verb === 'GET' && isCacheable(methodId),
      };
    });
    // Never 404, which clients take to mean that the resource is gone.
    return reply ?? errorReply(new ApiError('UNIMPLEMENTED', `Slipway does not serve ${verb} ${path}`), 'both');
  } catch (thrown) {
    return errorReply(ApiError.from(thrown), style);
  }
}
