import type { Command } from 'commander';
import { addManifestOptions, changeCloud, type ManifestFlags, timeoutOption } from './manifest-options.ts';

const EXAMPLES = `
Examples:
  slipway plan --delete -f infra/     see what would go
  slipway delete -f infra/`;

export function addDeleteCommand(program: Command): void {
  addManifestOptions(program.command('delete'))
    .summary('delete the resources of manifests')
    .description(
      'Delete the resources that the manifests describe, dependents first. ' +
        'Those annotated with deletion-policy abandon stay, as do key rings and keys.',
    )
    .option('--prune', 'also delete what has left the files')
    .addOption(timeoutOption())
    .addHelpText('after', EXAMPLES)
    .action((flags: ManifestFlags) => changeCloud(flags, 'delete'));
}
