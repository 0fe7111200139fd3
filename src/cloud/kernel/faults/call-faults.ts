import { ApiError, type ErrorCode } from '../../../api/api-error.ts';
import { durationSeconds } from '../../../api/time.ts';
import type { Context } from '../context.ts';
import { matchesGlob } from '../filter/compile-filter.ts';
import { digest } from '../ids.ts';
import { CALL_FAULTS, type CallFaultKind, faultKey, type InjectedFault, injectedFaults } from './fault.ts';

/** A pattern names a method by its whole id, its service's host, `Service.Method` or `Method`, with `*` for any text. */
export function matchesMethod(pattern: string, methodId: string): boolean {
  const [api = '', name = ''] = methodId.split('/');
  // Faults must never lock out the calls that clear them.
  if (api.startsWith('slipway.')) return false;
  const pieces = pattern.split('*');
  return [methodId, api, api.split('.')[0]!, name, name.split('.')[1]!].some((text) => matchesGlob(pieces, text));
}

const isSpent = ({ count, fired = 0 }: InjectedFault): boolean => count !== undefined && fired >= count;

export const liveCallFaults = (cloud: Context): InjectedFault[] =>
  cloud.store.list(injectedFaults, CALL_FAULTS).filter((fault) => !isSpent(fault));

/** Depends on the seed and the call's number alone, so a run repeats exactly, even across a restart. */
const chance = ({ seed = 0, matched }: InjectedFault): number =>
  Number.parseInt(digest(`${seed}:${matched}`).slice(0, 8), 16) / 2 ** 32;

/** Counts a call against the faults of one kind, and gives the first that acts on it. */
export function drawFault(cloud: Context, kind: CallFaultKind, methodId: string): InjectedFault | undefined {
  for (const fault of liveCallFaults(cloud)) {
    if (fault.kind !== kind || !matchesMethod(fault.target, methodId)) continue;
    fault.matched = (fault.matched ?? 0) + 1;
    const fires = chance(fault) < (fault.rate ?? 1);
    if (fires) fault.fired = (fault.fired ?? 0) + 1;
    cloud.store.put(injectedFaults, faultKey(fault), fault);
    if (fires) return fault;
  }
  return undefined;
}

export function errorOf({ id, kind, code, message }: InjectedFault): ApiError {
  const usual = kind === 'OPERATION' ? 'INTERNAL' : 'UNAVAILABLE';
  return new ApiError(
    (code as ErrorCode | undefined) ?? usual,
    message ?? `Slipway injected this failure (fault ${id})`,
  );
}

/** Makes a call through the delays and errors that have been injected. */
export async function callWithFaults(
  draw: (kind: CallFaultKind) => InjectedFault | undefined,
  call: () => Promise<object>,
): Promise<object> {
  const delay = draw('DELAY')?.delay;
  if (delay) await new Promise((resolve) => setTimeout(resolve, durationSeconds(delay) * 1000));
  const fault = draw('ERROR');
  if (!fault) return call();
  if (fault.afterEffect) await call().catch(() => {});
  throw errorOf(fault);
}
