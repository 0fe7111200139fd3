import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import {
  prepareTerraform,
  refuseStateFlags,
  removeWorkspace,
  terraformFolders,
  workspaceOf,
} from './terraform-state.ts';
import type { Trial, Variables } from './trial.ts';
import { trialVariables } from './trial-variables.ts';

export interface OpenTrial {
  /** The whole environment for a client: this process's, changed. */
  env: Variables;
  close(): void;
}

/** A trial with a server in this process. Without a data folder, closing it removes all that the clients kept. */
export function openTrial(
  settings: Omit<Trial, 'folder' | 'workspace'> & { data?: string | undefined },
  command: string[] = [],
): OpenTrial {
  refuseStateFlags(command, process.env);
  const data = resolve(settings.data ?? mkdtempSync(join(tmpdir(), 'slipway-run-')));
  const beta = settings.beta ?? /(^|[\s/;&|(])pulumi(\s|$)/.test(command.join(' '));
  const trial = { ...settings, beta, folder: join(data, 'clients'), workspace: workspaceOf(data) };
  const folders = terraformFolders(command);
  function close(): void {
    if (settings.data !== undefined) return;
    rmSync(data, { recursive: true, force: true });
    for (const folder of folders) removeWorkspace(folder, trial.workspace);
  }
  try {
    for (const folder of folders) prepareTerraform(folder, trial.workspace, process.env);
    return { env: { ...process.env, ...trialVariables(trial, process.env), SLIPWAY_DATA: data }, close };
  } catch (error) {
    close();
    throw error;
  }
}
