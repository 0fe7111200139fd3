import type { FleetKind } from '../src/api/console-views.ts';

export const KIND_NAMES: Record<FleetKind, string> = {
  gke: 'GKE',
  edge: 'Edge',
  'bare-metal': 'Bare metal',
  'bare-metal-admin': 'Bare metal admin',
  'instance-group': 'Instance group',
};

export function partsOf(name: string): { project: string; location: string; id: string } {
  const segments = name.split('/');
  return { project: segments[1] ?? '', location: segments[3] ?? '', id: segments.at(-1) ?? '' };
}

/** `NODE_POOL_SOAKING` or `addInstances` as words. */
export function sentence(constant: string): string {
  const words = constant.replace(/([a-z])([A-Z])/g, '$1 $2').replaceAll('_', ' ');
  return words.charAt(0).toUpperCase() + words.slice(1).toLowerCase();
}

export const count = (n: number, noun: string): string => `${n.toLocaleString('en')}\u00a0${noun}${n === 1 ? '' : 's'}`;

// Maintenance policies are written in UTC, so the cloud's times are shown in it.
const utc = (options: Intl.DateTimeFormatOptions): ((time: number) => string) => {
  const format = new Intl.DateTimeFormat('en-GB', { timeZone: 'UTC', ...options });
  return (time) => format.format(time);
};
export const formatDay = utc({ day: 'numeric', month: 'short' });
export const formatTime = utc({ dateStyle: 'medium', timeStyle: 'short' });
export const formatClock = utc({ dateStyle: 'medium', timeStyle: 'medium' });

export function formatDuration(ms: number): string {
  const minutes = Math.round(ms / 60_000);
  if (ms < 60_000) return `${Math.round(ms / 1000)} s`;
  if (minutes < 120) return `${minutes} min`;
  return minutes < 48 * 60 ? `${Math.round(minutes / 60)} h` : `${Math.round(minutes / 1440)} days`;
}
