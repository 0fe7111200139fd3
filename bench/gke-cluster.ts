import { execFileSync } from 'node:child_process';
import { setTimeout as sleep } from 'node:timers/promises';
import { httpTransport } from '../src/api/http-transport.ts';
import { startSlipway } from './processes.ts';

const PARENT = 'projects/demo-project/locations/us-central1-a';
const POLL_MS = 50;

/** Of a process and its children. */
function residentMiB(pid: number): number {
  const rows = execFileSync('ps', ['-A', '-o', 'pid=,ppid=,rss='], { encoding: 'utf8' }).trim().split('\n');
  const family = rows
    .map((row) => row.trim().split(/\s+/).map(Number))
    .filter(([id, parent]) => id === pid || parent === pid);
  return family.reduce((sum, [, , kiB = 0]) => sum + kiB, 0) / 1024;
}

/** On a new server, the seconds from asking for a GKE cluster with real Kubernetes until its nodes are ready, and the memory then. */
export async function createRealCluster(initialNodeCount: number): Promise<{ seconds: number; memory: number }> {
  const server = await startSlipway('--memory', '--clusters', 'kubernetes');
  const cloud = await httpTransport(server.url, undefined);
  try {
    const start = performance.now();
    const cluster = { name: 'bench', initialNodeCount };
    let operation = await cloud.call('container.v1/ClusterManager.CreateCluster', { parent: PARENT, cluster });
    const name = `${PARENT}/operations/${operation.name}`;
    for (; operation.status !== 'DONE'; await sleep(POLL_MS))
      operation = await cloud.call('container.v1/ClusterManager.GetOperation', { name });
    if (operation.error) throw new Error(operation.error.message);
    return { seconds: (performance.now() - start) / 1000, memory: residentMiB(server.pid) };
  } finally {
    cloud.close();
    await server.stop();
  }
}
