import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { promisify } from 'node:util';
import { startApiServer } from '../test/support/api-server.ts';
import { TOOLS } from '../test/support/tools.ts';
import { clearAwayLater, SLIPWAY, scratchFolder, startSlipway } from './processes.ts';

export interface RunningOperator {
  /** The sum of a metric's series whose line matches. */
  metric(series: RegExp): Promise<number>;
  untilReady(count: number): Promise<void>;
  stop(): Promise<void>;
}

export interface OperatorBench {
  newNamespace(): Promise<string>;
  /** Runs `kubectl create` on a file of this many edge clusters. */
  create(namespace: string, count: number): Promise<void>;
  /** With a cloud of its own. */
  startOperator(namespace: string): Promise<RunningOperator>;
}

const run = promisify(execFile);

const edgeCluster = (at: number): string =>
  JSON.stringify({
    apiVersion: 'edgecontainer.cnrm.cloud.google.com/v1beta1',
    kind: 'EdgeContainerCluster',
    metadata: { name: `shop-${at}`, labels: { chain: 'corner' } },
    spec: {
      location: 'us-central1',
      fleet: { projectRef: { external: 'projects/123456789012' } },
      authorization: { adminUsers: { usernameRef: { external: 'admin@example.com' } } },
      networking: { clusterIpv4CidrBlocks: ['10.0.0.0/16'], servicesIpv4CidrBlocks: ['10.1.0.0/16'] },
    },
  });

async function startOperator(kubeconfig: string, namespace: string): Promise<RunningOperator> {
  const cloud = await startSlipway('--memory');
  const flags = ['--kubeconfig', kubeconfig, '--target', cloud.url, '--namespace', namespace, '--port', '0'];
  const child = spawn(process.execPath, [SLIPWAY, 'operator', ...flags], { stdio: ['ignore', 'pipe', 'ignore'] });
  const closed = once(child, 'close');
  async function stop(): Promise<void> {
    child.kill();
    await Promise.all([closed, cloud.stop()]);
  }
  clearAwayLater(stop);
  const lines = createInterface(child.stdout)[Symbol.asyncIterator]();
  async function untilLogged(text: string): Promise<string> {
    for (let line = await lines.next(); !line.done; line = await lines.next())
      if (line.value.includes(text)) return line.value;
    throw new Error('The operator ended');
  }
  const { port } = JSON.parse(await untilLogged('Started')) as { port: number };
  await untilLogged('Reconciling');

  return {
    async metric(series) {
      const all = (await (await fetch(`http://127.0.0.1:${port}/metrics`)).text()).split('\n');
      return all.filter((line) => series.test(line)).reduce((sum, line) => sum + Number(line.split(' ').at(-1)), 0);
    },
    // Each is logged once Kubernetes has taken its status.
    async untilReady(count) {
      for (let ready = 0; ready < count; ready++) await untilLogged('"UpToDate"');
    },
    stop,
  };
}

/** A real API server with our CRDs. */
export async function operatorBench(): Promise<OperatorBench> {
  const folder = scratchFolder();
  const server = await startApiServer(join(TOOLS, 'bin'));
  clearAwayLater(() => server.stop());
  const kubectl = (...args: string[]): Promise<unknown> =>
    run(join(TOOLS, 'bin', 'kubectl'), ['--kubeconfig', server.kubeconfig, '--cache-dir', folder, ...args], {
      cwd: folder,
      maxBuffer: Infinity,
    });
  writeFileSync(join(folder, 'crds.yaml'), (await run(process.execPath, [SLIPWAY, 'crds'])).stdout);
  await kubectl('create', '-f', 'crds.yaml');
  await kubectl('wait', '-f', 'crds.yaml', '--for=condition=Established');
  let namespaces = 0;

  return {
    async newNamespace() {
      const name = `stores-${namespaces++}`;
      await kubectl('create', 'namespace', name);
      return name;
    },
    async create(namespace, count) {
      writeFileSync(join(folder, 'objects.json'), Array.from({ length: count }, (_, at) => edgeCluster(at)).join('\n'));
      await kubectl('create', '-n', namespace, '-f', 'objects.json');
    },
    startOperator: (namespace) => startOperator(server.kubeconfig, namespace),
  };
}
