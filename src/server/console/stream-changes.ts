import type { ServerResponse } from 'node:http';
import type { Cloud } from '../../cloud/kernel/start-kernel.ts';
import type { RequestLog } from './request-log.ts';

const INTERVAL_MS = 200;

/**
 * Server-sent events that say only that the `cloud` or the `requests` have changed. However busy the cloud is, a page
 * hears each at most once an interval, and one that has stopped reading is sent nothing more.
 */
export function streamChanges(cloud: Cloud, log: RequestLog, response: ServerResponse): void {
  let changed = false;
  let logged = log.latest();
  const stopListening = cloud.onChange(() => (changed = true));
  const timer = setInterval(() => {
    if (response.writableNeedDrain) return;
    if (changed) response.write('data: cloud\n\n');
    if (logged !== log.latest()) response.write('data: requests\n\n');
    [changed, logged] = [false, log.latest()];
  }, INTERVAL_MS).unref();
  response.on('close', () => {
    stopListening();
    clearInterval(timer);
  });
  response.writeHead(200, { 'content-type': 'text/event-stream' }).write('retry: 1000\n\n');
}
