import type { Command } from 'commander';
import type { TargetOptions } from '../app/open-target.ts';
import { addTargetOptions } from './target-options.ts';
import { withControls } from './with-controls.ts';

export function addResetCommand(program: Command): void {
  addTargetOptions(program.command('reset'))
    .summary('empty the cloud')
    .description(
      "Delete every resource, operation, release and fault, and set the clock to this machine's. The configuration stays.",
    )
    .action(async (options: TargetOptions) => {
      await withControls(options, ({ reset }) => reset());
      process.stdout.write('The cloud is empty.\n');
    });
}
