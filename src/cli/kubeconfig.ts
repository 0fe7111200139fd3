import type { Command } from 'commander';
import type { TargetOptions } from '../app/open-target.ts';
import { addTargetOptions } from './target-options.ts';
import { withControls } from './with-controls.ts';

export function addKubeconfigCommand(program: Command): void {
  addTargetOptions(program.command('kubeconfig'))
    .summary("print an administrator's kubeconfig for a cluster")
    .description("Print an administrator's kubeconfig for a cluster of a server that has --clusters kubernetes.")
    .argument('<name>', "the cluster's name; the short name will do where it is unique")
    .option('--project <id>', 'where to look (default: every project)')
    .addHelpText(
      'after',
      '\nExample:\n  slipway kubeconfig store > store.json && kubectl --kubeconfig store.json get nodes',
    )
    .action(async (name: string, options: TargetOptions & { project?: string }) => {
      const text = await withControls({ ...options, readOnly: true }, ({ kubeconfig }) =>
        kubeconfig(name, options.project),
      );
      process.stdout.write(text);
    });
}
