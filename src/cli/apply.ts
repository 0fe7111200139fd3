import type { Command } from 'commander';
import { addManifestOptions, changeCloud, type ManifestFlags, timeoutOption } from './manifest-options.ts';

const EXAMPLES = `
Examples:
  slipway apply -f examples/edge-cluster
  slipway apply -f cluster.yaml --set PROJECT_ID=my-project
  slipway apply -f infra/ --prune --inventory infra.inventory.json`;

export function addApplyCommand(program: Command): void {
  addManifestOptions(program.command('apply'))
    .summary('make the cloud match manifests')
    .description(
      'Create and update resources until the cloud matches the manifests, and wait until they are ready. ' +
        'Nothing is ever replaced, and nothing is deleted without --prune. An interrupted apply finishes when run again.',
    )
    .option('--prune', 'then delete what has left the files, if nothing failed')
    .addOption(timeoutOption())
    .addHelpText('after', EXAMPLES)
    .action((flags: ManifestFlags) => changeCloud(flags, 'apply'));
}
