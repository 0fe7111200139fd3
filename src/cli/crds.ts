import type { Command } from 'commander';
import { printData } from './print-data.ts';

export function addCrdsCommand(program: Command): void {
  program
    .command('crds')
    .summary("print the operator's CustomResourceDefinitions")
    .description("Print the CustomResourceDefinitions that the operator serves. They have Config Connector's names.")
    .argument('[kinds...]', 'only these kinds')
    .addHelpText('after', '\nExample:\n  slipway crds | kubectl apply --server-side -f -')
    .action(async (kinds: string[]) => {
      const { listCrds } = await import('../app/list-crds.ts');
      for (const definition of await listCrds(kinds)) {
        process.stdout.write('---\n');
        await printData(definition, 'yaml');
      }
    });
}
