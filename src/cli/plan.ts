import type { Command } from 'commander';
import { addManifestOptions, type ManifestFlags, withManifests } from './manifest-options.ts';
import { printResults } from './print-results.ts';

const EXAMPLES = `
Examples:
  slipway plan -f infra/
  slipway plan -f infra/ --prune --detailed-exitcode`;

export function addPlanCommand(program: Command): void {
  addManifestOptions(program.command('plan'))
    .summary('show what apply would change')
    .description('Compare manifests with the cloud, field by field, and show what apply would change. Writes nothing.')
    .option('--prune', 'include the deletion of what has left the files')
    .option('--delete', 'show what delete would do instead')
    .option('--detailed-exitcode', 'exit 2 when there are changes (0: none, 1: failure)')
    .addHelpText('after', EXAMPLES)
    .action(async (flags: ManifestFlags & { delete?: boolean; detailedExitcode?: boolean }) => {
      const results = await withManifests({ ...flags, readOnly: true }, (connection) =>
        flags.delete ? connection.planDeletion() : connection.plan(),
      );
      const changes = results.some(({ action }) => action === 'create' || action === 'update' || action === 'delete');
      if (flags.detailedExitcode && changes) process.exitCode = 2;
      await printResults(results, 'planned', flags.output);
    });
}
