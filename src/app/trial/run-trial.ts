import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import type { CallRecord } from '../../server/call-record.ts';
import type { ServerOptions } from '../../server/start-server.ts';
import { serveCloud } from '../serve-cloud.ts';
import type { CloudSettings } from '../start-cloud.ts';
import { runCommand } from './run-command.ts';
import {
  prepareTerraform,
  refuseStateFlags,
  removeWorkspace,
  terraformFolders,
  workspaceOf,
} from './terraform-state.ts';
import type { Trial } from './trial.ts';
import { trialVariables } from './trial-variables.ts';

export type RunSettings = CloudSettings & ServerOptions & Pick<Trial, 'allow' | 'project'>;

export interface RunResult {
  exitCode: number;
  /** How many times each call was made that Slipway did not serve. */
  unserved: Map<string, number>;
}

/** Terraform's provider asks who the user is whenever it starts, and needs no answer. */
const ROUTINE_PROBE = 'CONNECT openidconnect.googleapis.com:443';

/** Serves a cloud for as long as one command runs. Without a data folder, nothing of the cloud is left afterwards. */
export async function runTrial(
  command: string[],
  settings: RunSettings,
  onReady: (url: string) => void,
): Promise<RunResult> {
  refuseStateFlags(command, process.env);
  const unserved = new Map<string, number>();
  function onCall({ request, error }: CallRecord): void {
    if (error?.code === 'UNIMPLEMENTED' && request !== ROUTINE_PROBE)
      unserved.set(request, (unserved.get(request) ?? 0) + 1);
  }
  const server = await serveCloud({ ...settings, onCall });
  const data = resolve(settings.data ?? mkdtempSync(join(tmpdir(), 'slipway-run-')));
  const trial = { ...settings, ...server, folder: join(data, 'clients'), workspace: workspaceOf(data) };
  const folders = terraformFolders(command);
  try {
    for (const folder of folders) prepareTerraform(folder, trial.workspace, process.env);
    const env = { ...process.env, ...trialVariables(trial, process.env), SLIPWAY_DATA: data };
    onReady(server.url);
    return { exitCode: await runCommand(command, env), unserved };
  } finally {
    await server.close();
    if (settings.data === undefined) {
      rmSync(data, { recursive: true, force: true });
      for (const folder of folders) removeWorkspace(folder, trial.workspace);
    }
  }
}
