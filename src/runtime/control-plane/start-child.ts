import { spawn } from 'node:child_process';
import { closeSync, openSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';

export interface Child {
  /** Settles when it has ended, with words that say how. */
  ended: Promise<string>;
  stop(): Promise<unknown>;
}

export type Flags = Record<string, string | number | boolean | undefined>;

const LOG_LINES_SHOWN = 3;

export const toArguments = (flags: Flags): string[] =>
  Object.entries(flags).flatMap(([flag, value]) => (value === undefined ? [] : `--${flag}=${value}`));

/**
 * The shell becomes the program, and leaves a watcher reading our pipe. However this process ends, even by SIGKILL, the
 * pipe closes and the watcher kills its own process group, which holds only the two of them.
 */
const TIED_TO_PARENT = 'exec 3<&0; (read _ <&3; kill -9 0) & exec "$@" 3<&- </dev/null';

/** Starts a program that cannot outlive this process. It logs to a file in `folder`, and inherits no environment. */
export function startChild(path: string, flags: Flags, folder: string): Child {
  const name = basename(path);
  const logFile = join(folder, `${name}.log`);
  const log = openSync(logFile, 'w', 0o600);
  const child = spawn('/bin/sh', ['-c', TIED_TO_PARENT, 'sh', path, ...toArguments(flags)], {
    cwd: folder,
    env: { PATH: process.env.PATH },
    detached: true,
    stdio: ['pipe', log, log],
  });
  closeSync(log);

  function lastWords(): string {
    try {
      return readFileSync(logFile, 'utf8').trim().split('\n').slice(-LOG_LINES_SHOWN).join('\n');
    } catch {
      return 'its log has been removed';
    }
  }

  const ended = new Promise<string>((resolve) => {
    child.once('error', ({ message }) => resolve(`${name} could not be run: ${message}`));
    child.once('exit', (code, signal) => resolve(`${name} ended with ${signal ?? `code ${code}`}: ${lastWords()}`));
  });
  return {
    ended,
    stop() {
      // etcd has synced all that it acknowledged, and the others hold nothing.
      child.kill('SIGKILL');
      return ended;
    },
  };
}
