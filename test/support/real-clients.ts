import { existsSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { homedir } from 'node:os';
import { delimiter, join } from 'node:path';
import { expect } from 'vitest';
import { runProgram, SLIPWAY } from './slipway-process.ts';
import { scratchFolder } from './test-cloud.ts';

const CACHE = process.env.XDG_CACHE_HOME ?? join(homedir(), '.cache');

/** Where `scripts/install-clients.sh` puts the real clients and Kubernetes. */
export const TOOLS = process.env.SLIPWAY_TOOLS ?? join(CACHE, 'slipway-tools');

/** Loads one of Google's Node libraries from there. */
export const requireClient = createRequire(join(TOOLS, 'node', 'package.json'));

/** Nothing listens here, so a client that Slipway fails to redirect goes nowhere. */
const CLOSED_PORT = '127.0.0.1:9';

/** An environment that finds the real clients, with every route to the outside closed. */
export function clientEnv(): Record<string, string> {
  if (!existsSync(join(TOOLS, 'bin'))) throw new Error('The real clients are missing: run scripts/install-clients.sh');
  const home = scratchFolder();
  const mirror = `provider_installation {\n  filesystem_mirror { path = ${JSON.stringify(join(TOOLS, 'plugins'))} }\n}\n`;
  writeFileSync(join(home, 'terraformrc'), mirror);
  const proxies = {
    https_proxy: `http://${CLOSED_PORT}`,
    http_proxy: `http://${CLOSED_PORT}`,
    no_proxy: '127.0.0.1,localhost',
  };
  return {
    ...proxies,
    ...Object.fromEntries(Object.entries(proxies).map(([name, value]) => [name.toUpperCase(), value])),
    PATH: `${process.env.PATH}${delimiter}${join(TOOLS, 'bin')}`,
    HOME: home,
    KUBECONFIG: join(home, 'kubeconfig'),
    GCE_METADATA_HOST: CLOSED_PORT,
    NO_GCE_CHECK: 'true',
    METADATA_SERVER_DETECTION: 'none',
    CLOUDSDK_CORE_CHECK_GCE_METADATA: 'false',
    CLOUDSDK_CORE_DISABLE_PROMPTS: '1',
    // Without cached bytecode, gcloud takes several times as long.
    PYTHONDONTWRITEBYTECODE: '',
    PYTHONPYCACHEPREFIX: join(CACHE, 'slipway-pycache'),
    CHECKPOINT_DISABLE: '1',
    TF_CLI_CONFIG_FILE: join(home, 'terraformrc'),
    TF_CLI_ARGS: '-no-color',
    TF_IN_AUTOMATION: '1',
    TF_INPUT: '0',
  };
}

/**
 * A scratch folder in which to run real clients, for one test. Each way of running expects success and gives the
 * trimmed standard output.
 */
export function realClients(files: Record<string, string> = {}) {
  const [cwd, env] = [scratchFolder(), clientEnv()];
  for (const [name, text] of Object.entries(files)) writeFileSync(join(cwd, name), text);

  /** Runs a program as it is, not pointed at Slipway. */
  async function exec(program: string, ...args: string[]) {
    const { code, stdout, stderr } = await runProgram(program, args, { cwd, env });
    expect(code, `${[program, ...args].join(' ')}\n${stdout}${stderr}`).toBe(0);
    return stdout.trim();
  }

  /** Runs a program under `slipway run`, with a cloud of its own. */
  const run = (...command: string[]) => exec(process.execPath, SLIPWAY, 'run', '--', ...command);

  /** Gives a function that runs programs after `slipway env`, pointed at the server at `url`. */
  async function pointAt(url: string) {
    const lines = await exec(process.execPath, SLIPWAY, 'env', '--target', url);
    writeFileSync(join(cwd, 'slipway-env.sh'), lines);
    return (...command: string[]) => exec('sh', '-c', '. ./slipway-env.sh && exec "$@"', 'sh', ...command);
  }

  return { cwd, env, exec, run, pointAt };
}
