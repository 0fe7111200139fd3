import { existsSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { Trial, Variables } from './trial.ts';

const TRUST_VARIABLES = [
  'SSL_CERT_FILE',
  'NODE_EXTRA_CA_CERTS',
  'GRPC_DEFAULT_SSL_ROOTS_FILE_PATH',
  'CLOUDSDK_CORE_CUSTOM_CA_CERTS_FILE',
  'REQUESTS_CA_BUNDLE',
  'CURL_CA_BUNDLE',
];

/** gcloud takes an empty file for a damaged one. */
const BLANK_KUBECONFIG = 'apiVersion: v1\nkind: Config\nclusters: []\ncontexts: []\nusers: []\n';

/** Most of those variables replace a client's roots, so the hosts that it may still reach need theirs in the file too. */
function trustedCertificates({ authority, allow = [] }: Trial, file: string, env: Variables): string {
  if (!allow.length) return authority;
  const own = [...new Set(TRUST_VARIABLES.flatMap((name) => env[name] ?? []))];
  const { rootCertificates } = process.getBuiltinModule('node:tls');
  const kept = own.filter((path) => path !== file && existsSync(path)).map((path) => readFileSync(path, 'utf8'));
  return [authority, ...kept, ...rootCertificates].join('\n');
}

/** Gives the clients credentials, configuration and state of their own in the trial's folder, and returns the variables for them. */
export function clientFiles(trial: Trial, env: Variables): Variables {
  const at = (name: string): string => join(trial.folder, name);
  for (const name of ['gcloud', 'pulumi', 'pulumi-state']) mkdirSync(at(name), { recursive: true, mode: 0o700 });
  const client = { client_id: 'slipway', client_secret: 'slipway' };
  const credentials = { type: 'authorized_user', ...client, refresh_token: trial.token ?? 'slipway' };
  // Without a file here, Google's libraries go on to the one in the user's home, and then to the metadata server.
  writeFileSync(at('credentials.json'), JSON.stringify(credentials), { mode: 0o600 });
  writeFileSync(at('ca.pem'), trustedCertificates(trial, at('ca.pem'), env));
  if (!existsSync(at('kubeconfig'))) writeFileSync(at('kubeconfig'), BLANK_KUBECONFIG, { mode: 0o600 });
  // Pulumi's home holds logins and the selected stacks, which stay behind, and plugins, which a trial cannot download.
  const plugins = resolve(env.PULUMI_HOME || join(homedir(), '.pulumi'), 'plugins');
  if (existsSync(plugins) && !existsSync(at('pulumi/plugins'))) symlinkSync(plugins, at('pulumi/plugins'));
  return {
    ...Object.fromEntries(TRUST_VARIABLES.map((name) => [name, at('ca.pem')])),
    GOOGLE_APPLICATION_CREDENTIALS: at('credentials.json'),
    CLOUDSDK_CONFIG: at('gcloud'),
    KUBECONFIG: at('kubeconfig'),
    KUBE_CONFIG_PATH: at('kubeconfig'),
    PULUMI_HOME: at('pulumi'),
    PULUMI_BACKEND_URL: pathToFileURL(at('pulumi-state')).href,
    PULUMI_CONFIG_PASSPHRASE: 'slipway',
  };
}
