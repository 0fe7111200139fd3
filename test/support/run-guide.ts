import { readFileSync, symlinkSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { expect } from 'vitest';
import { cleanEnv, runProgram, SLIPWAY } from './slipway-process.ts';
import { scratchFolder } from './test-cloud.ts';

const ROOT = join(import.meta.dirname, '../..');

/**
 * Runs the `console` blocks of a page in one shell, in a folder that has the examples. Each `$` line must succeed, and print
 * just the lines that follow it.
 */
export async function runGuide(page: string, env: Record<string, string | undefined> = cleanEnv) {
  const blocks = [...readFileSync(join(ROOT, page), 'utf8').matchAll(/^```console\n(.*?)^```/gms)];
  const transcript = blocks.map(([, block]) => block).join('');
  const commands = transcript.split('\n').filter((line) => line.startsWith('$ '));
  expect(commands.length).toBeGreaterThan(0);
  const script = commands.map((line) => `cat <<'SHOWN'\n${line}\nSHOWN\n${line.slice(2)}`).join('\n');

  const [bin, cwd] = [scratchFolder(), scratchFolder()];
  symlinkSync(SLIPWAY, join(bin, 'slipway'));
  symlinkSync(join(ROOT, 'examples'), join(cwd, 'examples'));
  const { code, stdout, stderr } = await runProgram('bash', ['-ec', script], {
    cwd,
    env: { ...env, TMPDIR: cwd, PATH: bin + delimiter + env.PATH },
  });
  expect(stdout, stderr).toBe(transcript);
  expect(code, stderr).toBe(0);
}
