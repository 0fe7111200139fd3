import { type Command, InvalidArgumentError, Option } from 'commander';
import type { Connection, ConnectOptions } from '../app/connect.ts';
import { parseDuration } from './parse-duration.ts';
import { printApplied, printResults } from './print-results.ts';
import { addTargetOptions, withTarget } from './target-options.ts';

export interface ManifestFlags extends ConnectOptions {
  output?: 'json' | 'yaml';
}

function addValue(text: string, values = new Map<string, string>()): Map<string, string> {
  const [, name, value] = /^([\w:.-]+)=(.*)$/s.exec(text) ?? [];
  if (!name) throw new InvalidArgumentError('Give NAME=VALUE.');
  return values.set(name, value!);
}

export function addManifestOptions(command: Command): Command {
  command
    .requiredOption(
      '-f, --filename <paths...>',
      'manifests (files, or folders with all below them) or one Pulumi.yaml; - for standard input',
    )
    .option(
      '--set <NAME=VALUE>',
      "fill the placeholder ${NAME?}, or a Pulumi program's config; may be repeated",
      addValue,
    )
    .option('--stack <name>', 'the stack of a Pulumi program (default: dev)')
    .option('--project <id>', 'for objects that name no project (default: demo-project, and none on Google)')
    .option('--inventory <file>', 'the record of what these files manage (default: one in the data folder)')
    .addOption(new Option('-o, --output <format>', 'print the result as data').choices(['json', 'yaml']));
  return addTargetOptions(command);
}

export function timeoutOption(): Option {
  return new Option('--timeout <duration>', 'stop waiting after this long; what was started goes on')
    .argParser(parseDuration)
    .default(8 * 3600, '8h');
}

/** Checks the files, and only then opens the target for the work. */
export async function withManifests<T>(flags: ManifestFlags, work: (connection: Connection) => Promise<T>): Promise<T> {
  const { readInput } = await import('../app/read-input.ts');
  const connect = await readInput(flags);
  return withTarget(flags, async (target) => work(await connect(target)));
}

/** Runs a verb that writes, with progress, and so that an interruption still saves the inventory. */
export async function changeCloud(flags: ManifestFlags, verb: 'apply' | 'delete'): Promise<void> {
  const { showProgress } = await import('./show-progress.ts');
  const progress = await showProgress();
  for (const signal of ['SIGINT', 'SIGTERM']) {
    process.once(signal, () => {
      progress.stop();
      process.stderr.write(`Interrupted. Run ${verb} again to finish.\n`);
      process.exit(1);
    });
  }
  await withManifests({ ...flags, progress }, async (connection) => {
    const results = await connection[verb]().finally(progress.stop);
    await (verb === 'apply'
      ? printApplied(results, connection, flags.output)
      : printResults(results, 'done', flags.output));
  }).finally(progress.stop);
}
