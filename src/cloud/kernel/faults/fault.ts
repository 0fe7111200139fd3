import type { Fault, Fault_Kind } from '../../../api/generated/slipway.v1.ts';
import type { Context } from '../context.ts';
import { defineCollection } from '../store/collection.ts';

export type CallFaultKind = Extract<Fault_Kind, 'ERROR' | 'DELAY' | 'OPERATION'>;
export type OutageKind = Extract<Fault_Kind, 'MACHINE' | 'STOCKOUT' | 'DISCONNECT' | 'KEY'>;

export type InjectedFault = Fault & {
  id: string;
  kind: CallFaultKind | OutageKind;
  target: string;
  /** For an outage, the API whose service acts it out. */
  api?: string;
};

/** How a service acts out one kind of outage. */
export interface Outage {
  /** The full names of the service's things that a user's text could mean. */
  find(cloud: Context, text: string, project: string): string[];
  /** Called once the outage has been stored, and again once it has been cleared. */
  onChange(cloud: Context, target: string, down: boolean): void;
}

export const injectedFaults = defineCollection<InjectedFault>({ id: 'kernel/faults', noun: 'fault' });

export const CALL_FAULTS = 'call:';

export const isCallFault = (kind: Fault_Kind): kind is CallFaultKind => ['ERROR', 'DELAY', 'OPERATION'].includes(kind);

export const faultKey = ({ id, kind, target }: InjectedFault): string =>
  isCallFault(kind) ? CALL_FAULTS + id : `${kind}:${target}`;

export function isDown(cloud: Context, kind: OutageKind, target: string): boolean {
  return cloud.store.get(injectedFaults, `${kind}:${target}`) !== undefined;
}

/** For a service that has mended an outage itself, as auto-repair does. */
export function endOutage(cloud: Context, kind: OutageKind, target: string): void {
  cloud.store.delete(injectedFaults, `${kind}:${target}`);
}
