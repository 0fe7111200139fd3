import type { LoggedCall } from '../../api/console-views.ts';
import type { CallListener } from '../call-record.ts';

export const LOG_LIMIT = 1000;
const MAX_TEXT = 1000;

/** A refusal can quote what it was sent. */
const MAY_QUOTE_SECRET = /password|secret|token|credential|auth|(private|raw|encrypted|client)_?key|not valid JSON/i;

export interface RequestLog {
  add: CallListener;
  /** Newest first. */
  calls(): LoggedCall[];
  /** The id of the newest. */
  latest(): number;
}

/** The latest calls, in a ring. */
export function requestLog(token: string | undefined): RequestLog {
  const ring: LoggedCall[] = [];
  let latest = 0;

  function clean(text: string): string {
    const short = (token ? text.replaceAll(token, '…') : text).replace(/\/\/[^/\s]*@/, '//');
    // A slice would keep the whole of a long text in memory.
    return short.length > MAX_TEXT ? structuredClone(`${short.slice(0, MAX_TEXT)}…`) : short;
  }
  const cleanMessage = (message: string): string =>
    clean(MAY_QUOTE_SECRET.test(message) ? message.replace(/".*"/s, '"…"') : message);

  return {
    add({ protocol, request, error }) {
      ring[latest % LOG_LIMIT] = {
        id: ++latest,
        time: Date.now(),
        protocol,
        request: clean(request),
        error: error && { code: error.code, message: cleanMessage(error.message) },
      };
    },
    calls: () => ring.toSorted((a, b) => b.id - a.id),
    latest: () => latest,
  };
}
