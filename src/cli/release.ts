import { Argument, type Command } from 'commander';
import type { Release } from '../app/controls.ts';
import type { TargetOptions } from '../app/open-target.ts';
import { addTargetOptions } from './target-options.ts';
import { withControls } from './with-controls.ts';

export function addReleaseCommand(program: Command): void {
  const release = program.command('release').description('publish a version to a release channel');
  addTargetOptions(release.command('publish'))
    .description(
      "Move a channel to a version. Its clusters then upgrade by themselves, as the cloud's clock and their maintenance policies allow.",
    )
    .addArgument(new Argument('<product>', 'whose channel it is').choices(['edge', 'gke']))
    .argument('<version>', 'such as 1.13.0 for edge, or 1.36.4-gke.1082000 for gke')
    .option('--channel <name>', 'for gke, also RAPID, STABLE or EXTENDED', 'REGULAR')
    .addHelpText('after', '\nExample:\n  slipway release publish edge 1.13.0\n  slipway clock advance 7d')
    .action(
      async (
        product: Release['product'],
        version: string,
        { channel, ...options }: TargetOptions & { channel: string },
      ) => {
        const { clustersBehind } = await withControls(options, ({ publishRelease }) =>
          publishRelease({ product, version, channel }),
        );
        process.stdout.write(
          `The ${product} ${channel.toUpperCase()} channel is at ${version}. Clusters behind it: ${clustersBehind}.\n`,
        );
      },
    );
}
