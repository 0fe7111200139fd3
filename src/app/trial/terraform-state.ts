import {
  constants,
  cpSync,
  existsSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmdirSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { join, resolve } from 'node:path';
import { digest } from '../../cloud/kernel/ids.ts';
import type { Variables } from './trial.ts';

/** Relative, so that each configuration has its own, whichever folders a command visits. It outlasts a trial. */
export const TERRAFORM_DATA = '.slipway/terraform';
const WORKSPACES = 'terraform.tfstate.d';
/** In the data folder this file holds no state, only which backend `terraform init` chose. */
const BACKEND_FILE = 'terraform.tfstate';

/** `cloud` is anything that tells one cloud from another. */
export const workspaceOf = (cloud: string): string => `slipway-${digest(cloud).slice(0, 8)}`;

/** The folders where a command is known to run Terraform. */
export function terraformFolders(command: string[] = []): string[] {
  return ['.', ...command.flatMap((word) => /^--?chdir=(.+)/.exec(word)?.[1] ?? [])].map((folder) => resolve(folder));
}

/** Terraform's `-state` flag beats its workspace, so with it a trial would overwrite the real file. */
export function refuseStateFlags(command: string[], env: Variables): void {
  const defaults = Object.entries(env).flatMap(([name, value]) => (name.startsWith('TF_CLI_ARGS') ? [value] : []));
  const given = /\b(?:terraform|tofu|terragrunt)\b(.*)/s.exec(command.join(' '))?.[1];
  const flag = /(?:^|[\s"'])(--?state(?:-out)?)[=\s]/.exec([given, ...defaults].join(' '))?.[1];
  if (flag)
    throw new Error(
      `Take ${flag} out of the command and of TF_CLI_ARGS: a trial keeps its own state, and that could overwrite a real one`,
    );
}

function isNewer(source: string, copy: string): boolean {
  const [from, to] = [lstatSync(source), lstatSync(copy, { throwIfNoEntry: false })];
  // A provider may be a link into a cache, which must not be written through.
  return !to || (!to.isSymbolicLink() && (to.isDirectory() ? from.isDirectory() : from.mtimeMs > to.mtimeMs));
}

/**
 * While the hash of the `backend` block is the recorded one, Terraform uses the recorded backend. Recording a local one
 * under that hash lets a configuration with remote state run unchanged, and far from that state.
 */
function recordLocalBackend(real: string, copy: string, workspace: string): void {
  if (!existsSync(join(real, BACKEND_FILE))) return;
  // The hash is a 64-bit number, which JSON.parse would round.
  const hash = /"hash": *(\d+)\s*}/.exec(readFileSync(join(real, BACKEND_FILE), 'utf8'))?.[1];
  if (!hash) return rmSync(join(copy, BACKEND_FILE), { force: true });
  const config = { path: join(copy, 'default.tfstate'), workspace_dir: join(copy, WORKSPACES) };
  mkdirSync(join(config.workspace_dir, workspace), { recursive: true });
  writeFileSync(
    join(copy, BACKEND_FILE),
    `{"version": 3, "backend": {"type": "local", "config": ${JSON.stringify(config)}, "hash": ${hash}}}`,
  );
}

/** Copies what the user's own `terraform init` installed in `folder`, so that a trial needs no second one. */
export function prepareTerraform(folder: string, workspace: string, env: Variables): void {
  const copy = join(folder, TERRAFORM_DATA);
  const real = resolve(folder, env.TF_DATA_DIR && env.TF_DATA_DIR !== TERRAFORM_DATA ? env.TF_DATA_DIR : '.terraform');
  if (!existsSync(real)) return;
  mkdirSync(copy, { recursive: true, mode: 0o700 });
  writeFileSync(join(copy, '.gitignore'), '*\n');
  for (const part of ['providers', 'modules'].filter((name) => existsSync(join(real, name))))
    cpSync(join(real, part), join(copy, part), { recursive: true, filter: isNewer, mode: constants.COPYFILE_FICLONE });
  recordLocalBackend(real, copy, workspace);
}

/** Removes the state of a cloud that is gone. */
export function removeWorkspace(folder: string, workspace: string): void {
  for (const parent of [join(folder, WORKSPACES), join(folder, TERRAFORM_DATA, WORKSPACES)]) {
    if (!existsSync(join(parent, workspace))) continue;
    rmSync(join(parent, workspace), { recursive: true });
    if (readdirSync(parent).length === 0) rmdirSync(parent);
  }
}
