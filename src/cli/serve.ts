import type { Command } from 'commander';
import { dataFolder } from '../app/data-folder.ts';
import { addServeOptions, type ServeFlags } from './serve-options.ts';

const DEFAULT_PORT = 8471;

async function serve(flags: ServeFlags): Promise<void> {
  const { serveCloud } = await import('../app/serve-cloud.ts');
  const given = process.env.SLIPWAY_TOKEN || undefined;
  const server = await serveCloud({
    ...flags,
    data: flags.memory ? undefined : dataFolder(flags.data),
    token: given,
    warm: true,
  });
  const stopped = new Promise((resolve) => process.once('SIGINT', resolve).once('SIGTERM', resolve));
  if (server.token && !given)
    process.stderr.write(`Every request needs this bearer token: SLIPWAY_TOKEN=${server.token}\n`);
  process.stdout.write(`Slipway ready at ${server.url}\n`);
  await stopped;
  await server.close();
}

export function addServeCommand(program: Command): void {
  addServeOptions(program.command('serve'), { port: DEFAULT_PORT, storage: '$SLIPWAY_DATA, else .slipway' })
    .summary("serve Google's APIs until stopped")
    .description(
      "Serve Google's APIs over REST and gRPC on one port, until stopped. Set SLIPWAY_TOKEN to choose the token that requests must bear.",
    )
    .addHelpText(
      'after',
      '\nExample:\n  slipway serve --pace 600 &\n  eval "$(slipway env)"\n  gcloud edge-cloud container machines list --location us-central1',
    )
    .action(serve);
}
