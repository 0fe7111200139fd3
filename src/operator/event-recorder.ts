import pLimit from 'p-limit';
import type { Logger } from 'pino';
import { toTimestamp } from '../api/time.ts';
import type { KubeClient } from '../kube/kube-client.ts';
import { hasStatus } from '../kube/kube-error.ts';
import { pathOf } from '../kube/kube-object.ts';
import { pause } from '../kube/pause.ts';
import type { Tracked } from './estate/tracked-object.ts';
import { FIELD_MANAGER } from './estate/written-spec.ts';

export interface EventRecorder {
  /** Logs something about an object, and tells it as an Event. */
  announce(object: Tracked, reason: string, message: string): void;
  backlog(): number;
  /** Posts what it can in a moment, and drops the rest. */
  close(): Promise<void>;
}

const EVENTS = { apiVersion: 'v1', plural: 'events' };
const NORMAL = ['UpToDate', 'Updating', 'Corrected', 'Deleting', 'Deleted'];
const MAX_BACKLOG = 10_000;
/** While there is a backlog, a burst of work is going on, and the API server is better spent on that. */
const BACKLOG_GAP_MS = 20;
const CLOSE_WITHIN_MS = 2000;

/** Events are posted one at a time, behind the work. One that cannot be posted is only in the log. */
export function eventRecorder(client: KubeClient, log: Logger): EventRecorder {
  const inTurn = pLimit(1);
  const closing = new AbortController();
  const { signal } = closing;

  async function post(namespace: string, body: object): Promise<void> {
    await client.call('POST', pathOf(EVENTS, namespace), { body, signal });
    if (inTurn.pendingCount) await pause(BACKLOG_GAP_MS, signal);
  }

  return {
    announce({ kind: { kind, apiVersion }, metadata: { namespace, name, uid } }, reason, message) {
      const type = NORMAL.includes(reason) ? 'Normal' : 'Warning';
      log[type === 'Normal' ? 'info' : 'warn']({ kind, namespace, name, reason }, message);
      if (inTurn.pendingCount >= MAX_BACKLOG) return;
      const now = toTimestamp(Date.now());
      const body = {
        metadata: { name: `${uid}.${process.hrtime.bigint().toString(16)}` },
        involvedObject: { apiVersion, kind, namespace, name, uid },
        source: { component: FIELD_MANAGER },
        type,
        reason,
        message,
        count: 1,
        firstTimestamp: now,
        lastTimestamp: now,
      };
      inTurn(post, namespace, body).catch((error: Error) => {
        // A namespace that is being deleted takes no new objects.
        log[hasStatus(error, 403, 404) ? 'debug' : 'warn']({ kind, namespace, name }, `No Event: ${error.message}`);
      });
    },
    backlog: () => inTurn.pendingCount + inTurn.activeCount,
    async close() {
      await Promise.race([inTurn(() => {}), pause(CLOSE_WITHIN_MS, signal)]);
      inTurn.clearQueue();
      closing.abort();
    },
  };
}
