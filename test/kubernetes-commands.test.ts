import { readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { httpTransport } from '../src/api/http-transport.ts';
import { clusterBody, PARENT } from './support/edge-fixtures.ts';
import { slipway, slipwayServe } from './support/slipway-process.ts';
import { expectRefusal, scratchFolder } from './support/test-cloud.ts';

const PROGRAMS = ['etcd', 'kube-apiserver', 'kube-controller-manager', 'kube-scheduler'];

/** An environment whose Kubernetes programs give their versions, and otherwise run this shell line. */
function withPrograms(line: string, versions = ['3.5.16', '1.34.3', '1.34.3', '1.34.3']) {
  const bin = scratchFolder();
  for (const [at, version] of versions.entries()) {
    const script = `#!/bin/sh\n[ "$1" = --version ] && echo v${version} && exit\n${line}\n`;
    writeFileSync(join(bin, PROGRAMS[at]!), script, { mode: 0o755 });
  }
  return { PATH: bin, SLIPWAY_TOOLS: bin };
}

async function serve(line: string | undefined, ...flags: string[]) {
  const TMPDIR = scratchFolder();
  const programs = line && withPrograms(line);
  const env = programs && { ...programs, PATH: `${programs.PATH}:/bin:/usr/bin`, TMPDIR };
  const server = await slipwayServe(['--memory', ...(line ? ['--clusters', 'kubernetes'] : []), ...flags], { env });
  const cloud = await httpTransport(server.url);
  const create = (clusterId: string, parent = PARENT) =>
    cloud.call('edgecontainer.v1/EdgeContainer.CreateCluster', { parent, clusterId, cluster: clusterBody() });
  return { ...server, cloud, create, TMPDIR };
}

test('doctor names what is missing, old or mismatched, and serve refuses to start without it', async () => {
  const env = withPrograms('', ['3.3.1', '1.34.3', '1.33.0']);
  const { code, stdout } = await slipway(['doctor'], { env });
  expect(code).toBe(1);
  expect(stdout).toMatch(
    /etcd +3.3.1 is too old[^]*does not match kube-apiserver[^]*kube-scheduler +not found[^]*micromamba create/,
  );
  const refused = await slipway(['serve', '--memory', '--port', '0', '--clusters', 'kubernetes'], { env });
  expect(refused).toMatchObject({ code: 1, stderr: expect.stringContaining('kube-scheduler: not found') });
  expect(await slipway(['doctor'], { env: withPrograms('') })).toMatchObject({ code: 0 });
});

test('a control plane that cannot start ends the operation with the cause', async () => {
  const { cloud, create } = await serve('echo "the disk is on fire"; exit 3');
  const { name } = await create('shop');
  await vi.waitFor(async () => {
    const { error } = await cloud.call('edgecontainer.v1/Operations.GetOperation', { name });
    expect(error?.message).toBe('Kubernetes did not start: etcd ended with code 3: the disk is on fire');
  }, 40_000);
});

test('a cluster is not running until Kubernetes is, one beyond the limit is refused, and a kill leaves no file', async () => {
  const { cloud, create, stop, TMPDIR } = await serve('exec sleep 60', '--max-clusters', '1');
  await create('shop');
  await expectRefusal(create('depot'), 'RESOURCE_EXHAUSTED', 'at most 1 Kubernetes cluster');
  const { clusters } = await cloud.call('edgecontainer.v1/EdgeContainer.ListClusters', { parent: PARENT });
  expect(clusters).toMatchObject([{ status: 'PROVISIONING' }]);
  expect(readdirSync(TMPDIR)).toHaveLength(1);
  await stop('SIGKILL');
  await vi.waitFor(() => expect(readdirSync(TMPDIR)).toEqual([]), 20_000);
});

test('kubeconfig says when a name is unknown or ambiguous, or its cluster is modelled', async () => {
  const { url, create } = await serve(undefined);
  await create('shop');
  await create('shop', 'projects/other-project/locations/us-central1');
  const refusal = async (...args: string[]) => (await slipway(['kubeconfig', ...args, '--target', url])).stderr;
  expect(await refusal('hop')).toContain('No cluster is called "hop"');
  expect(await refusal('shop')).toContain('could be any of //edgecontainer.googleapis.com/projects/demo-project');
  expect(await refusal('shop', '--project', 'other-project')).toContain('start the server with --clusters kubernetes');
});
