import { type Command, InvalidArgumentError, Option } from 'commander';
import type { Connection, ConnectOptions, ObjectResult } from '../app/connect.ts';
import { parseDuration } from './parse-duration.ts';
import { addTargetOptions, withTarget } from './target-options.ts';

export interface ManifestFlags extends ConnectOptions {
  output?: 'json' | 'yaml';
}

function addValue(text: string, values = new Map<string, string>()): Map<string, string> {
  const [, name, value] = /^(\w+)=(.*)$/s.exec(text) ?? [];
  if (!name) throw new InvalidArgumentError('Give NAME=VALUE.');
  return values.set(name, value!);
}

export function addManifestOptions(command: Command): Command {
  command
    .requiredOption(
      '-f, --filename <paths...>',
      'manifests: files, folders (with all below them), or - for standard input',
    )
    .option('--set <NAME=VALUE>', 'fill the placeholder ${NAME?}; may be repeated', addValue)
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
  const [{ readManifests }, { connect }] = await Promise.all([
    import('../app/read-manifests.ts'),
    import('../app/connect.ts'),
  ]);
  const objects = await readManifests(flags);
  return withTarget(flags, (target) => work(connect(objects, target, flags)));
}

/** Runs a verb that writes, with progress, and so that an interruption still saves the inventory. */
export async function changeCloud(flags: ManifestFlags, verb: 'apply' | 'delete'): Promise<ObjectResult[]> {
  const { showProgress } = await import('./show-progress.ts');
  const progress = await showProgress();
  for (const signal of ['SIGINT', 'SIGTERM']) {
    process.once(signal, () => {
      progress.stop();
      process.stderr.write(`Interrupted. Run ${verb} again to finish.\n`);
      process.exit(1);
    });
  }
  return withManifests({ ...flags, progress }, (connection) => connection[verb]()).finally(progress.stop);
}
