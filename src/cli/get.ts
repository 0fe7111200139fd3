import type { Command } from 'commander';
import type { LiveObject } from '../app/connect.ts';
import { formatOutputs } from './format-outputs.ts';
import { addManifestOptions, type ManifestFlags, withManifests } from './manifest-options.ts';
import { printData } from './print-data.ts';

const EXAMPLES = `
Examples:
  slipway get -f infra/
  slipway get -f infra/ -o json | jq '.items[].status.observedState'`;

function table(items: LiveObject[]): string {
  const rows = items.map(
    ({
      kind,
      metadata: { namespace, name },
      status: {
        conditions: [ready],
      },
    }) => [kind, namespace === 'default' ? name : `${namespace}/${name}`, ready.status, ready.reason, ready.message],
  );
  const all = [['KIND', 'NAME', 'READY', 'STATUS', 'MESSAGE'], ...rows];
  const widths = all.reduce(
    (widest, row) => row.map((cell, at) => Math.max(cell.length, widest[at] ?? 0)),
    [] as number[],
  );
  return all
    .map(
      (row) =>
        `${row
          .map((cell, at) => cell.padEnd(widths[at]!))
          .join('  ')
          .trimEnd()}\n`,
    )
    .join('');
}

export function addGetCommand(program: Command): void {
  addManifestOptions(program.command('get'))
    .summary('show the live status of manifests')
    .description(
      'Show whether each object is ready. With -o, print a Kubernetes List of the objects with their live status.',
    )
    .option('--show-secrets', "show a Pulumi program's secret outputs")
    .addHelpText('after', EXAMPLES)
    .action(async (flags: ManifestFlags) => {
      const { items, outputs } = await withManifests({ ...flags, readOnly: true }, async (connection) => ({
        items: await connection.get(),
        outputs: await connection.outputs?.(),
      }));
      if (flags.output) await printData({ apiVersion: 'v1', kind: 'List', items, outputs }, flags.output);
      else process.stdout.write(table(items) + formatOutputs(outputs));
      for (const { kind, metadata, status } of items) {
        const [{ status: ready, message }] = status.conditions;
        if (ready !== 'Unknown') continue;
        process.stderr.write(`Error: ${kind}/${metadata.name}: ${message}\n`);
        process.exitCode = 1;
      }
    });
}
