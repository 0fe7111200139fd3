import type { Command } from 'commander';
import type { TargetOptions } from '../app/open-target.ts';
import { addTargetOptions } from './target-options.ts';
import { withControls } from './with-controls.ts';

export function addSnapshotCommand(program: Command): void {
  const snapshot = program.command('snapshot').description('save the whole cloud to a file, or put it back');
  addTargetOptions(snapshot.command('save'))
    .description('Save every resource, operation and fault, with the clock and the configuration.')
    .argument('<file>')
    .action(async (file: string, options: TargetOptions) => {
      await withControls({ ...options, readOnly: true }, ({ saveSnapshot }) => saveSnapshot(file));
      process.stdout.write(`Saved ${file}.\n`);
    });
  addTargetOptions(snapshot.command('load'))
    .description('Replace the whole cloud with a saved one. A file that cannot be read changes nothing.')
    .argument('<file>')
    .action(async (file: string, options: TargetOptions) => {
      const { time, unfinishedOperations } = await withControls(options, ({ loadSnapshot }) => loadSnapshot(file));
      process.stdout.write(`Loaded ${file}. The time is ${time}. Unfinished operations: ${unfinishedOperations}.\n`);
    });
}
