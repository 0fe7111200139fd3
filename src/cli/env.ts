import type { Command } from 'commander';
import type { JoinSettings } from '../app/trial/join-trial.ts';
import { linesToRestore, linesToSet } from './shell-lines.ts';
import { addTrialOptions } from './trial-options.ts';

const print = (lines: string[]): void => void process.stdout.write(`${lines.join('\n')}\n`);

async function env({ unset, ...settings }: JoinSettings & { unset?: boolean }): Promise<void> {
  if (unset) return print(linesToRestore(process.env));
  const { joinTrial } = await import('../app/trial/join-trial.ts');
  const changes = await joinTrial(settings);
  process.stderr.write(`Target: ${changes.SLIPWAY_URL}\n`);
  print(linesToSet(changes, process.env));
}

export function addEnvCommand(program: Command): void {
  const command = program
    .command('env')
    .option('--target <local|URL>', 'the server (default: $SLIPWAY_URL, else the one that holds the data folder)')
    .option('--data <dir>', 'the data folder (default: $SLIPWAY_DATA, else .slipway)');
  // `eval` of nothing succeeds, and a script would go on to the real cloud.
  const failEval = (): void => print(['false']);
  addTrialOptions(command)
    .option('--unset', 'print the lines that bring your own settings back')
    .summary('print shell lines that point gcloud, Terraform and Pulumi at a server')
    .description(
      'Print lines for sh, bash or zsh that point gcloud, Terraform and Pulumi at a running server. ' +
        'They get made-up credentials and their own state, and other hosts are refused.',
    )
    .addHelpText('after', '\nExample:\n  eval "$(slipway env)" && terraform apply\n  eval "$(slipway env --unset)"')
    .exitOverride(({ exitCode }) => {
      if (exitCode) failEval();
    })
    .action((flags: JoinSettings) =>
      env(flags).catch((error: unknown) => {
        failEval();
        throw error;
      }),
    );
}
