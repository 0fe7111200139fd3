import { writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { expect } from 'vitest';
import { clientEnv } from './client-env.ts';
import { runProgram, SLIPWAY } from './slipway-process.ts';
import { scratchFolder } from './test-cloud.ts';
import { TOOLS } from './tools.ts';

/** Loads one of Google's Node libraries from among the real clients. */
export const requireClient = createRequire(join(TOOLS, 'node', 'package.json'));

/**
 * A scratch folder in which to run real clients, for one test. Each way of running expects success and gives the
 * trimmed standard output.
 */
export function realClients(files: Record<string, string> = {}) {
  const [cwd, env] = [scratchFolder(), clientEnv(scratchFolder())];
  for (const [name, text] of Object.entries(files)) writeFileSync(join(cwd, name), text);

  /** Runs a program as it is, not pointed at Slipway. */
  async function exec(program: string, ...args: string[]) {
    const { code, stdout, stderr } = await runProgram(program, args, { cwd, env });
    expect(code, `${[program, ...args].join(' ')}\n${stdout}${stderr}`).toBe(0);
    return stdout.trim();
  }

  /** Runs a program under `slipway run`, with a cloud of its own. */
  const run = (...command: string[]) => exec(process.execPath, SLIPWAY, 'run', '--', ...command);

  /** Gives a function that runs programs after `slipway env`, pointed at the server at `url`. */
  async function pointAt(url: string) {
    const lines = await exec(process.execPath, SLIPWAY, 'env', '--target', url);
    writeFileSync(join(cwd, 'slipway-env.sh'), lines);
    return (...command: string[]) => exec('sh', '-c', '. ./slipway-env.sh && exec "$@"', 'sh', ...command);
  }

  return { cwd, env, exec, run, pointAt };
}
