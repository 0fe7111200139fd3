import { existsSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { httpTransport } from '../api/http-transport.ts';
import type { Transport } from '../api/transport.ts';
import { DataInUseError, dataFile } from '../cloud/kernel/store/database.ts';
import { dataFolder } from './data-folder.ts';
import { readServerNote } from './server-note.ts';

export interface TargetOptions {
  /** `local`, `google` or a URL. By default SLIPWAY_URL, else `local`. */
  target?: string | undefined;
  data?: string | undefined;
  config?: string | undefined;
  /** Nothing will be written, so no data folder is made and no configuration is stored. */
  readOnly?: boolean;
}

export interface Target {
  /** Stable from run to run: `local`, `google` or the URL. */
  name: string;
  /** For the line that tells users where a command is acting. */
  description: string;
  transport: Transport;
  /** Whom its calls are made as, where the credentials tell. */
  account?: string;
  /** Changes are planned and shown first, and what is not in the inventory is left alone unless it is adopted. */
  guarded?: true;
  close(): Promise<void>;
}

/** How long to wait for another command to finish with the data folder. */
const FOLDER_WAIT_MS = 30_000;

async function connect(
  name: string,
  description: string,
  url: string,
  token: string | undefined,
  config: string | undefined,
): Promise<Target> {
  if (config !== undefined)
    throw new Error(`The server at ${url} has its own configuration: give --config to "slipway serve" instead`);
  const transport = await httpTransport(url, token);
  return { name, description, transport, close: async () => transport.close() };
}

async function openLocal({ data, config, readOnly }: TargetOptions): Promise<Target> {
  const folder = dataFolder(data);
  const { startCloud } = await import('./start-cloud.ts');
  const deadline = Date.now() + FOLDER_WAIT_MS;
  for (;;) {
    try {
      const cloud = await startCloud({
        data: readOnly && !existsSync(dataFile(folder)) ? undefined : folder,
        config,
        readOnly,
      });
      return { name: 'local', description: `local (${folder})`, transport: cloud, close: () => cloud.close() };
    } catch (error) {
      if (!(error instanceof DataInUseError) || Date.now() > deadline) throw error;
    }
    const server = readServerNote(folder);
    if (server) return connect('local', `local (${folder}, served at ${server.url})`, server.url, server.token, config);
    await sleep(100);
  }
}

export function chosenTarget({ target }: TargetOptions): string {
  if (target === undefined && process.env.SLIPWAY_URL === 'google')
    throw new Error('Google is reached only by --target google, and never by SLIPWAY_URL');
  return target ?? (process.env.SLIPWAY_URL || 'local');
}

export function serverUrl(target: string): string {
  if (!/^https?:\/\//.test(target) || !URL.canParse(target))
    throw new Error(`A target is local, google or an http(s) URL; "${target}" is none of those`);
  return target.replace(/\/+$/, '');
}

/** The cloud that a command acts on. */
export async function openTarget(options: TargetOptions): Promise<Target> {
  const target = chosenTarget(options);
  if (target === 'local') return openLocal(options);
  if (target === 'google') {
    if (options.config !== undefined) throw new Error('--config describes a local cloud, and cannot go with Google');
    return { ...(await (await import('./google/open-google.ts')).openGoogle()), guarded: true };
  }
  const url = serverUrl(target);
  return connect(url, url, url, process.env.SLIPWAY_TOKEN, options.config);
}
