import type { Command } from 'commander';
import { addManifestOptions, type ManifestFlags, withManifests } from './manifest-options.ts';
import { hasChanges, printResults } from './print-results.ts';

const EXAMPLES = `
Examples:
  slipway plan -f infra/
  slipway plan -f infra/ --prune --detailed-exitcode
  slipway plan -f infra/ --target google --out change.plan`;

interface PlanFlags extends ManifestFlags {
  detailedExitcode?: boolean;
  out?: string;
}

async function plan(flags: PlanFlags): Promise<void> {
  const results = await withManifests({ ...flags, readOnly: true }, async (connection) => {
    if (flags.out === undefined) return flags.delete ? connection.planDeletion() : connection.plan();
    const recorded = await connection.record();
    if (!recorded.objects.some(({ error }) => error))
      (await import('../app/saved-plan.ts')).writePlan(flags.out, recorded);
    return recorded.objects;
  });
  if (flags.detailedExitcode && hasChanges(results)) process.exitCode = 2;
  await printResults(results, 'planned', flags.output);
}

export function addPlanCommand(program: Command): void {
  addManifestOptions(program.command('plan'))
    .summary('show what apply would change')
    .description('Compare manifests with the cloud, field by field, and show what apply would change. Writes nothing.')
    .option('--prune', 'include the deletion of what has left the files')
    .option('--delete', 'show what delete would do instead')
    .option('--detailed-exitcode', 'exit 2 when there are changes (0: none, 1: failure)')
    .option('--out <file>', 'save the plan for "apply --plan", unless something in it fails')
    .addHelpText('after', EXAMPLES)
    .action(plan);
}
