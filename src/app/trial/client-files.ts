import { existsSync, mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { Variables } from './trial.ts';

const MADE_UP_CREDENTIALS = {
  type: 'authorized_user',
  client_id: 'slipway',
  client_secret: 'slipway',
  refresh_token: 'slipway',
};

/** Gives the clients credentials, configuration and state of their own in `folder`, and returns the variables for them. */
export function clientFiles(folder: string, env: Variables): Variables {
  const at = (name: string): string => join(folder, name);
  for (const name of ['gcloud', 'pulumi', 'pulumi-state']) mkdirSync(at(name), { recursive: true, mode: 0o700 });
  // Without a file here, Google's libraries go on to the one in the user's home, and then to the metadata server.
  writeFileSync(at('credentials.json'), JSON.stringify(MADE_UP_CREDENTIALS), { mode: 0o600 });
  writeFileSync(at('kubeconfig'), '', { flag: 'a', mode: 0o600 });
  // Pulumi's home holds logins and the selected stacks, which stay behind, and plugins, which a trial cannot download.
  const plugins = resolve(env.PULUMI_HOME || join(homedir(), '.pulumi'), 'plugins');
  if (existsSync(plugins) && !existsSync(at('pulumi/plugins'))) symlinkSync(plugins, at('pulumi/plugins'));
  return {
    GOOGLE_APPLICATION_CREDENTIALS: at('credentials.json'),
    CLOUDSDK_CONFIG: at('gcloud'),
    KUBECONFIG: at('kubeconfig'),
    KUBE_CONFIG_PATH: at('kubeconfig'),
    PULUMI_HOME: at('pulumi'),
    PULUMI_BACKEND_URL: pathToFileURL(at('pulumi-state')).href,
    PULUMI_CONFIG_PASSPHRASE: 'slipway',
  };
}
