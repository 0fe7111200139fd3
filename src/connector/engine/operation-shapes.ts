import { ApiError, type Status } from '../../api/api-error.ts';
import type { JsonObject } from '../../api/json.ts';
import { findMethod } from '../../api/schema.ts';
import { callMethod, type Transport } from '../../api/transport.ts';
import type { Subject } from '../kinds/kind.ts';

/** Enough to find an operation again, also after a restart. */
export interface PendingOperation {
  /** The method that gave it, which tells its API and its shape. */
  method: string;
  name: string;
}

export interface OperationState {
  name: string;
  done: boolean;
  error?: ApiError;
  /** What it is doing, for a progress line. */
  activity?: string;
  warnings?: string[];
}

/** One of the ways in which Google's APIs report work that outlasts a call. */
export interface OperationShape {
  /** Whether this message of this API is its operation, or its list of them. */
  matches(message: string, api: string): boolean;
  read(operation: JsonObject): OperationState;
  fetch(transport: Transport, api: string, name: string): Promise<JsonObject>;
  /** Where the operations on a resource are listed. */
  scopeOf(subject: Subject): string;
  /** The operations at work there, by the name within its project (`locations/...`) of the resource that each changes. */
  listUnfinished(transport: Transport, method: string, scope: string): Promise<Map<string, string>>;
}

interface LongRunningOperation {
  name?: string;
  done?: boolean;
  error?: Status;
  metadata?: { target?: string; statusMessage?: string; statusReason?: string; warnings?: string[] };
}

/** Operations may name a project by its number where a manifest has its id. */
export function withinProject(name: string): string {
  return name.replace(/^.*?projects\/[^/]+\//, '');
}

const longRunning: OperationShape = {
  matches: (message) => message.startsWith('google.longrunning.'),
  read: ({ name = '', done = false, error, metadata }: LongRunningOperation) => ({
    name,
    done,
    error: error && ApiError.fromStatus(error),
    activity: metadata?.statusMessage,
    warnings: metadata?.warnings,
  }),
  fetch: (transport, api, name) => callMethod(transport, `${api}/Operations.GetOperation`, { name }),
  scopeOf: ({ identity }) => `projects/${identity.project}/locations/${identity.location}`,
  async listUnfinished(transport, method, name) {
    const unfinished = new Map<string, string>();
    let pageToken: unknown;
    do {
      const page = await callMethod(transport, method, { name, filter: 'done=false', pageSize: 1000, pageToken });
      for (const operation of (page.operations ?? []) as LongRunningOperation[]) {
        const { target, statusReason } = operation.metadata ?? {};
        // An upgrade that waits for its next window may do so for days, and the cluster is usable meanwhile.
        if (target && !operation.done && statusReason !== 'UPGRADE_PAUSED')
          unfinished.set(withinProject(target), operation.name!);
      }
      pageToken = page.nextPageToken;
    } while (pageToken);
    return unfinished;
  },
};

const SHAPES = [longRunning];

/** The shape of the operations that a method returns; undefined if it does its work before it replies. */
export function shapeOf(methodId: string): OperationShape | undefined {
  const { schema, method } = findMethod(methodId);
  return SHAPES.find((shape) => shape.matches(method.response, schema.id));
}

export async function pollOperation(transport: Transport, { method, name }: PendingOperation): Promise<OperationState> {
  const shape = shapeOf(method)!;
  return shape.read(await shape.fetch(transport, findMethod(method).schema.id, name));
}
