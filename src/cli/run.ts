import type { Command } from 'commander';
import type { RunSettings } from '../app/trial/run-trial.ts';
import { addServeOptions } from './serve-options.ts';
import { addTrialOptions } from './trial-options.ts';

const MAX_CALLS_SHOWN = 20;

function describeUnserved(unserved: Map<string, number>): string {
  const calls = [...unserved].map(([request, times]) => `  ${request}${times > 1 ? ` (${times} times)` : ''}`);
  const lines = ['Slipway did not serve these calls:', ...calls.slice(0, MAX_CALLS_SHOWN)];
  if (calls.length > MAX_CALLS_SHOWN) lines.push(`  and ${calls.length - MAX_CALLS_SHOWN} more`);
  if (calls.some((call) => /CONNECT | http:/.test(call)))
    lines.push('To let the command reach a host, such as a download site, add --allow HOST.');
  return `${lines.join('\n')}\n`;
}

async function run(command: string[], flags: RunSettings): Promise<void> {
  const { runTrial } = await import('../app/trial/run-trial.ts');
  const { exitCode, unserved } = await runTrial(command, flags, (url) =>
    process.stderr.write(`Target: ${url} (${flags.data ?? 'in memory, for this command only'})\n`),
  );
  if (unserved.size) process.stderr.write(describeUnserved(unserved));
  process.exitCode = exitCode;
}

export function addRunCommand(program: Command): void {
  addTrialOptions(addServeOptions(program.command('run'), { port: 0, storage: 'in memory' }))
    .summary('run one command against a throwaway server')
    .description(
      'Start a server, run one command with gcloud, Terraform and Pulumi pointed at it, and exit with that ' +
        "command's code. The command gets made-up credentials and its own state, and other hosts are refused.",
    )
    .usage('[options] -- <command...>')
    .argument('<command...>', 'a program and its arguments')
    .passThroughOptions()
    .addHelpText('after', '\nExamples:\n  slipway run -- terraform apply\n  slipway run --pace 600 -- ./provision.sh')
    .action(run);
}
