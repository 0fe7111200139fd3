import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { constants } from 'node:os';
import { isatty } from 'node:tty';
import type { Variables } from './trial.ts';

const SIGNALS = ['SIGINT', 'SIGQUIT', 'SIGTERM', 'SIGHUP'] as const;

/** Runs a command in this process's place: it gets the signals, and the result is the code that a shell would give. */
export async function runCommand([program = '', ...args]: string[], env: Variables): Promise<number> {
  function forward(signal: NodeJS.Signals): void {
    // A terminal sends Ctrl-C to the command as well, and Terraform takes a second one as an order to drop its work.
    const fromKeyboard = (signal === 'SIGINT' || signal === 'SIGQUIT') && [0, 1, 2].some(isatty);
    if (!fromKeyboard) child.kill(signal);
  }
  for (const signal of SIGNALS) process.on(signal, forward);
  const child = spawn(program, args, { env, stdio: 'inherit' });
  try {
    const [code, signal] = (await once(child, 'exit')) as [number | null, NodeJS.Signals];
    return code ?? 128 + constants.signals[signal];
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    throw new Error(`Cannot run "${program}": ${code === 'ENOENT' ? 'there is no such program' : message}`, {
      cause: error,
    });
  } finally {
    for (const signal of SIGNALS) process.off(signal, forward);
  }
}
