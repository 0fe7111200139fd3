import { execFile } from 'node:child_process';
import { accessSync, constants } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, join, resolve } from 'node:path';
import { promisify } from 'node:util';
import { compareVersions, minorOf } from '../../cloud/fleet/versions.ts';

const OLDEST = {
  etcd: '3.4',
  'kube-apiserver': '1.30',
  'kube-controller-manager': '1.30',
  'kube-scheduler': '1.30',
};
const VERSION_WAIT_MS = 60_000;

export type ProgramName = keyof typeof OLDEST;
export type Programs = Record<ProgramName, { path: string; version: string }>;

export interface Finding {
  name: string;
  path?: string;
  version?: string;
  /** Why it cannot be used. */
  problem?: string | undefined;
}

function toolsFolder(): string {
  const { SLIPWAY_TOOLS, XDG_CACHE_HOME } = process.env;
  return SLIPWAY_TOOLS || join(XDG_CACHE_HOME || join(homedir(), '.cache'), 'slipway-tools');
}

export const installCommand = (): string =>
  `micromamba create --prefix "${toolsFolder()}" --channel conda-forge etcd kubernetes-server kubernetes-client`;

function isRunnable(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return true;
  } catch {
    return false;
  }
}

/** Looks on the PATH, and then in Slipway's own folder of tools. */
export async function findProgram(name: string, oldest = '0', versionArgs = ['--version']): Promise<Finding> {
  const folders = [...(process.env.PATH ?? '').split(delimiter).filter(Boolean), join(toolsFolder(), 'bin')];
  const path = folders.map((folder) => resolve(folder, name)).find(isRunnable);
  if (!path) return { name, problem: 'not found' };
  try {
    const { stdout } = await promisify(execFile)(path, versionArgs, { timeout: VERSION_WAIT_MS });
    const version = /\d+\.\d+\.\d+/.exec(stdout)?.[0];
    if (!version) return { name, path, problem: 'does not say its version' };
    const isOld = compareVersions(version, oldest) < 0;
    return { name, path, version, problem: isOld ? `${version} is too old; ${oldest} or later is needed` : undefined };
  } catch (error) {
    return { name, path, problem: `does not run: ${(error as Error).message.trim().split('\n').at(-1)}` };
  }
}

/** What a control plane is made of. */
export async function findPrograms(): Promise<Finding[]> {
  const findings = await Promise.all(Object.entries(OLDEST).map(([name, oldest]) => findProgram(name, oldest)));
  const [, server, ...others] = findings;
  for (const other of others)
    if (server?.version && other.version && minorOf(other.version) !== minorOf(server.version))
      other.problem ??= `${other.version} does not match kube-apiserver ${server.version}`;
  return findings;
}

export async function requirePrograms(): Promise<Programs> {
  const findings = await findPrograms();
  const problems = findings.flatMap(({ name, problem }) => (problem ? `${name}: ${problem}` : []));
  if (problems.length)
    throw new Error(`Kubernetes cannot run here (${problems.join('; ')}). "slipway doctor" says what to install`);
  return Object.fromEntries(findings.map(({ name, path, version }) => [name, { path, version }])) as Programs;
}
