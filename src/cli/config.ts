import type { Command } from 'commander';

export function addConfigCommand(program: Command): void {
  program
    .command('config')
    .summary('print the built-in world, to edit or to pin')
    .description(
      'Print the built-in world as a file for --config. Keep the settings that you want to change; the rest keep their built-in values.',
    )
    .addHelpText('after', '\nExample:\n  slipway config > world.yaml\n  slipway serve --config world.yaml')
    .action(async () => {
      const { printBuiltInWorld } = await import('../app/world-file.ts');
      process.stdout.write(printBuiltInWorld());
    });
}
