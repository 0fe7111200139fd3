import type { Command } from 'commander';

interface PluginFlags {
  use_edge_cloud?: boolean;
  project?: string;
  location?: string;
  cluster?: string;
}

/** With no expiry, kubectl asks again when a token is refused. The cloud's clock may be far from the machine's. */
async function tokenFor({
  use_edge_cloud: isEdge,
  project,
  location,
  cluster,
}: PluginFlags): Promise<string | undefined> {
  const { SLIPWAY_URL, SLIPWAY_TOKEN } = process.env;
  if (!SLIPWAY_URL) throw new Error('This plugin works only under "slipway run", or after "slipway env"');
  if (!isEdge) return SLIPWAY_TOKEN || 'slipway';
  const target = await (await import('../app/open-target.ts')).openTarget({});
  const request = { cluster: `projects/${project}/locations/${location}/clusters/${cluster}` };
  const reply = target.transport.call('edgecontainer.v1/EdgeContainer.GenerateAccessToken', request);
  return (await reply.finally(() => target.close())).accessToken;
}

/** What a trial's `gke-gcloud-auth-plugin` runs. */
export function addAuthPluginCommand(program: Command): void {
  program
    .command('auth-plugin', { hidden: true })
    .version("Slipway's gke-gcloud-auth-plugin", '--version')
    .option('--use_edge_cloud')
    .option('--project <id>')
    .option('--location <name>')
    .option('--cluster <id>')
    .option('--use_application_default_credentials')
    .option('--impersonate_service_account <email>')
    .action(async (flags: PluginFlags) => {
      const status = { token: await tokenFor(flags) };
      const credential = { apiVersion: 'client.authentication.k8s.io/v1beta1', kind: 'ExecCredential', status };
      process.stdout.write(`${JSON.stringify(credential)}\n`);
    });
}
