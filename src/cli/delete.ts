import type { Command } from 'commander';
import { addChangeOptions, type ChangeFlags, changeCloud } from './change-cloud.ts';
import { addManifestOptions } from './manifest-options.ts';

const EXAMPLES = `
Examples:
  slipway plan --delete -f infra/     see what would go
  slipway delete -f infra/`;

export function addDeleteCommand(program: Command): void {
  addChangeOptions(addManifestOptions(program.command('delete')))
    .summary('delete the resources of manifests')
    .description(
      'Delete the resources that the manifests describe, dependents first. ' +
        'Those annotated with deletion-policy abandon stay, as do key rings and keys.',
    )
    .option('--prune', 'also delete what has left the files')
    .addHelpText('after', EXAMPLES)
    .action((flags: ChangeFlags) => changeCloud({ ...flags, delete: true }));
}
