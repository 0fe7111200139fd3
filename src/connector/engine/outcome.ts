import { ApiError, type ErrorCode } from '../../api/api-error.ts';
import type { Kind } from '../kinds/kind.ts';

/** What a host should do after a step. */
export type Outcome =
  | { type: 'done' }
  /** Step again: after `afterMs` if it is given, else at the host's pace for polling. */
  | { type: 'wait'; message: string; afterMs?: number }
  /** Something failed that may not fail again: step again, with back-off. */
  | { type: 'retry'; message: string }
  /** Stepping again will not help until the object or the cloud changes. An `unhealthy` resource is as written, yet failing. */
  | { type: 'terminal'; message: string; unhealthy?: boolean };

/** Polling at a tenth of the time waited so far notices the end promptly, in few calls. */
export function pollDelay(waitedMs: number): number {
  return Math.min(Math.max(waitedMs / 10, 25), 5000);
}

/** A failure that no retry mends. */
export class Refusal extends Error {
  override readonly name = 'Refusal';
}

const TRANSIENT: ErrorCode[] = ['UNAVAILABLE', 'DEADLINE_EXCEEDED', 'INTERNAL', 'RESOURCE_EXHAUSTED'];

export function isTransient(error: ApiError): boolean {
  return TRANSIENT.includes(error.code);
}

/** What a thrown error means for an object. Anything but an API's error or a refusal is a bug, and is thrown on. */
export function outcomeOf(error: unknown, kind: Kind): Outcome {
  if (error instanceof Refusal) return { type: 'terminal', message: error.message };
  if (!(error instanceof ApiError)) throw error;
  if (error.code === 'ABORTED' || kind.isBusyError?.(error)) return { type: 'wait', message: error.message };
  return { type: isTransient(error) ? 'retry' : 'terminal', message: `${error.message} (${error.code})` };
}
