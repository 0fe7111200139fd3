import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

/** A line says that the folder's users have stopped. Without one we were killed, and they are just being so too. */
const REMOVE_WHEN_LEFT = 'read _ || sleep 1; rm -rf "$1"';

/** A private folder that goes when it is removed, or when this process ends in any way. */
export function scratchFolder(): { path: string; remove(): Promise<unknown> } {
  const path = mkdtempSync(join(tmpdir(), 'slipway-kubernetes-'));
  const watcher = spawn('/bin/sh', ['-c', REMOVE_WHEN_LEFT, 'sh', path], {
    detached: true,
    stdio: ['pipe', 'ignore', 'ignore'],
  });
  const ended = once(watcher, 'exit');
  return {
    path,
    remove() {
      watcher.stdin.on('error', () => {}).end('\n');
      return ended;
    },
  };
}
