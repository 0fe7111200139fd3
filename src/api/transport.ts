import type { AllMethods, Apis } from './generated/index.ts';

export type ApiId = keyof Apis;
export type MethodsOf<Api extends ApiId> = Apis[Api];

/** `API/Service.Method`, such as `edgecontainer.v1/EdgeContainer.GetCluster`. */
export type MethodId = keyof AllMethods;
export type RequestOf<M extends MethodId> = AllMethods[M]['request'];
export type ResponseOf<M extends MethodId> = AllMethods[M]['response'];

/** The one seam between callers and a cloud. Messages are proto JSON, and a refusal rejects with an `ApiError`. */
export interface Transport {
  call<M extends MethodId>(method: M, request: RequestOf<M>): Promise<ResponseOf<M>>;
}

/** A transport from a function that works on any method's JSON. */
export function toTransport(call: (method: string, request: object) => Promise<object>): Transport {
  return { call } as Transport;
}

/** Calls a method that is known only at run time. */
export function callMethod(transport: Transport, method: string, request: object): Promise<Record<string, unknown>> {
  return (transport.call as (method: string, request: object) => Promise<Record<string, unknown>>)(method, request);
}
