import { createRequire } from 'node:module';
import type { RRuleTemporal } from 'rrule-temporal';
import { invalidField } from '../../api/api-error.ts';

/** The start times of something that repeats, in epoch milliseconds. */
export interface Recurrence {
  frequency: string;
  /** The last one at or before a time. */
  latest(time: number): number | undefined;
  /** The first one after a time. */
  next(time: number): number | undefined;
}

const MAX_LENGTH = 256;
const MAX_CACHED = 1000;
const PARTS = new Set([
  'FREQ',
  'INTERVAL',
  'COUNT',
  'UNTIL',
  'WKST',
  'BYDAY',
  'BYMONTH',
  'BYMONTHDAY',
  'BYYEARDAY',
  'BYWEEKNO',
  'BYSETPOS',
  'BYHOUR',
  'BYMINUTE',
  'BYSECOND',
]);

const cache = new Map<string, Recurrence>();

function build(rule: string, firstStart: number): Recurrence {
  if (rule.length > MAX_LENGTH) throw new Error(`it is longer than ${MAX_LENGTH} characters`);
  const parts = rule
    .toUpperCase()
    .replace(/^RRULE:/, '')
    .split(';')
    .filter(Boolean);
  // The library passes over parts that it does not know.
  const unknown = parts.find((part) => !/^\w+=[\w,+-]+$/.test(part) || !PARTS.has(part.split('=')[0]!));
  if (unknown) throw new Error(`"${unknown}" is not a part of one`);
  const frequency = parts.find((part) => part.startsWith('FREQ='))?.slice('FREQ='.length);
  if (!frequency) throw new Error('it has no FREQ');
  // Handlers are synchronous, and most runs never need the library.
  const library = createRequire(import.meta.url)('rrule-temporal') as { RRuleTemporal: typeof RRuleTemporal };
  const start = new Date(firstStart).toISOString().replace(/[-:]|\.\d+/g, '');
  const parsed = new library.RRuleTemporal({ rruleString: `DTSTART:${start}\nRRULE:${parts.join(';')}`, tzid: 'UTC' });
  if (!parsed.next(new Date(firstStart - 1000), true)) throw new Error('it never occurs');
  return {
    frequency,
    latest: (time) => parsed.previous(new Date(time), true)?.epochMilliseconds,
    next: (time) => parsed.next(new Date(time), false)?.epochMilliseconds,
  };
}

/** Reads an RFC 5545 rule such as `FREQ=WEEKLY;BYDAY=SA`, in UTC. A bad one is refused as `field`. */
export function parseRecurrence(rule: string, firstStart: number, field = 'recurrence'): Recurrence {
  const key = `${firstStart} ${rule}`;
  let recurrence = cache.get(key);
  if (!recurrence) {
    try {
      recurrence = build(rule, firstStart);
    } catch (error) {
      throw invalidField(
        field,
        `"${rule.slice(0, MAX_LENGTH)}" is not a usable RFC 5545 rule: ${(error as Error).message}`,
      );
    }
    if (cache.size >= MAX_CACHED) cache.clear();
    cache.set(key, recurrence);
  }
  return recurrence;
}
