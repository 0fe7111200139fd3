import type { Context } from '../context.ts';
import type { Operation } from './operation.ts';

/** One stored piece of an operation: an action's id and its JSON arguments, to run `seconds` after the step before. */
export interface Step {
  action: string;
  /** Google's duration. The instant pace skips it. */
  seconds: number;
  args: unknown;
}

/** How an action asks to be run again, in place of finishing its step. */
export type Wait =
  /** After more work of this many seconds, which the instant pace skips. */
  | { again: number }
  /** At a time on the cloud's clock, or when a condition is signalled, whichever comes first. No pace skips these. */
  | { until?: number; waitFor?: string; reason?: string };

/**
 * Changes to `args` and to `operation` are stored. Throwing an `ApiError` fails the operation, and what the action wrote
 * before that stays. It may run in a later process, so it must find all that it needs from its arguments.
 */
type Action<Args> = (cloud: Context, args: Args, operation: Operation) => Wait | undefined | void;

const actions = new Map<string, Action<never>>();

/** Returns the function that makes steps of this action. Its id is stored: never change it. */
export function defineAction<Args = void>(id: string, action: Action<Args>): (seconds: number, args: Args) => Step {
  if (actions.has(id)) throw new Error(`Two actions are called ${id}`);
  actions.set(id, action);
  return (seconds, args) => ({ action: id, seconds, args });
}

/** When work of this many seconds would end, at the cloud's pace. */
export const after = (cloud: Context, seconds: number): number =>
  cloud.now + (cloud.pace === 'instant' ? 0 : seconds * 1000);

export function runStep(cloud: Context, step: Step, operation: Operation): Wait | undefined {
  const action = actions.get(step.action);
  if (!action) throw new Error(`The data holds a step ${step.action}, which this Slipway does not know`);
  return action(cloud, step.args as never, operation) ?? undefined;
}
