import { request as httpRequest, type IncomingMessage } from 'node:http';
import { request as httpsRequest } from 'node:https';
import { createInterface } from 'node:readline';
import { text } from 'node:stream/consumers';
import type { Credentials } from './credentials.ts';
import { hasStatus, KubeError } from './kube-error.ts';

export interface CallOptions {
  query?: Record<string, string | undefined>;
  body?: unknown;
  /** The kind of a PATCH: `merge` unless it says otherwise. `apply` needs `fieldManager` in the query. */
  patch?: keyof typeof PATCH_TYPES;
  /** Asks for metadata alone. */
  metadataOnly?: 'object' | 'list';
  signal?: AbortSignal;
  /** How long the server may stay silent. */
  silenceMs?: number;
}

/** Whatever goes wrong with a request is a `KubeError`. Nothing is retried. */
export interface KubeClient {
  call<T>(method: 'GET' | 'POST' | 'PUT' | 'PATCH' | 'DELETE', path: string, options?: CallOptions): Promise<T>;
  /** A GET that gives undefined for 404. */
  find<T>(path: string, options?: CallOptions): Promise<T | undefined>;
  /** Whether the server says that it is ready. It is not if it cannot be reached. */
  isReady(signal?: AbortSignal): Promise<boolean>;
  /** A GET whose reply is one JSON value on each line, as a watch's is. */
  stream<T>(path: string, options: CallOptions): AsyncGenerator<T>;
}

export interface ClientOptions {
  /** Also the field manager of what it writes. */
  userAgent: string;
  onReply?(method: string, path: string, status: number): void;
}

const PATCH_TYPES = {
  merge: 'application/merge-patch+json',
  json: 'application/json-patch+json',
  strategic: 'application/strategic-merge-patch+json',
  apply: 'application/apply-patch+yaml',
};
const METADATA_TYPES = {
  object: 'application/json;as=PartialObjectMetadata;g=meta.k8s.io;v=v1',
  list: 'application/json;as=PartialObjectMetadataList;g=meta.k8s.io;v=v1',
};
const SILENCE_MS = 60_000;
const CONNECTION_LIFE_MS = 60_000;

function refusalOf(status: number, reply: string): KubeError {
  try {
    const { message = reply, details } = JSON.parse(reply) as {
      message?: string;
      details?: { causes?: { message: string }[] };
    };
    return new KubeError(status, message, { causes: details?.causes?.map((cause) => cause.message) });
  } catch {
    return new KubeError(status, reply.slice(0, 200).trim());
  }
}

export function kubeClient(credentials: Credentials, client: ClientOptions): KubeClient {
  const server = credentials.server.replace(/\/+$/, '');
  const request = server.startsWith('http:') ? httpRequest : httpsRequest;
  let connection: ReturnType<Credentials['connection']>;
  let expires = 0;

  function failure(cause: unknown): KubeError {
    if (cause instanceof KubeError) return cause;
    return new KubeError(0, `Cannot reach Kubernetes at ${server}: ${(cause as Error).message}`, { cause });
  }

  async function open(method: string, path: string, options: CallOptions): Promise<IncomingMessage> {
    const { query = {}, body, patch = 'merge', metadataOnly, signal, silenceMs = SILENCE_MS } = options;
    if (Date.now() >= expires) [connection, expires] = [credentials.connection(), Date.now() + CONNECTION_LIFE_MS];
    const access = await connection.catch((error: unknown) => {
      expires = 0;
      throw error;
    });
    const url = new URL(server + path);
    for (const [name, value] of Object.entries(query)) if (value !== undefined) url.searchParams.set(name, value);
    const payload = body === undefined ? '' : JSON.stringify(body);
    const headers = Object.assign({}, access.headers, {
      'user-agent': client.userAgent,
      accept: metadataOnly ? METADATA_TYPES[metadataOnly] : 'application/json',
      'content-type': method === 'PATCH' ? PATCH_TYPES[patch] : 'application/json',
      'content-length': Buffer.byteLength(payload),
    });

    const response = await new Promise<IncomingMessage>((resolve, reject) => {
      const sent = request(url, { ...access, method, headers, signal, timeout: silenceMs }, resolve);
      sent.on('timeout', () => sent.destroy(new Error('it did not answer'))).on('error', reject);
      sent.end(payload);
    });
    const status = response.statusCode!;
    client.onReply?.(method, path, status);
    if (status === 401) expires = 0;
    if (status >= 300) throw refusalOf(status, await text(response));
    return response;
  }

  async function call<T>(method: string, path: string, options: CallOptions = {}): Promise<T> {
    try {
      return JSON.parse(await text(await open(method, path, options))) as T;
    } catch (error) {
      throw failure(error);
    }
  }

  return {
    call,
    find: <T>(path: string, options?: CallOptions) =>
      call<T>('GET', path, options).catch((error: unknown) => {
        if (hasStatus(error, 404)) return undefined;
        throw error;
      }),
    isReady: (signal) =>
      open('GET', '/readyz', { signal })
        .then(text)
        .then(
          () => true,
          () => false,
        ),
    async *stream<T>(path: string, options: CallOptions) {
      let response: IncomingMessage | undefined;
      try {
        response = await open('GET', path, options);
        for await (const line of createInterface(response)) yield JSON.parse(line) as T;
      } catch (error) {
        throw failure(error);
      } finally {
        response?.destroy();
      }
    },
  };
}
