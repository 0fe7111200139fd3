import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { expect, onTestFinished, test } from 'vitest';
import { realClients } from '../support/real-clients.ts';
import { slipwayServe } from '../support/slipway-process.ts';

const MAIN = `
variable "owner" { default = "trial" }
resource "terraform_data" "thing" { input = var.owner }
output "owner" { value = terraform_data.thing.output }
`;
const APPLY = ['terraform', 'apply', '-auto-approve'];
const backend = (block: string) => `terraform {\n  backend ${block}\n}\n${MAIN}`;

/** A digest of every file but Slipway's own. */
function files(folder: string) {
  const paths = readdirSync(folder, { recursive: true, encoding: 'utf8' });
  return paths
    .filter((path) => !path.includes('.slipway') && statSync(join(folder, path)).isFile())
    .map(
      (path) =>
        `${path} ${createHash('sha256')
          .update(readFileSync(join(folder, path)))
          .digest('hex')}`,
    );
}

/** A folder whose configuration has been applied for real. */
async function inUse(config: string, workspace?: string) {
  const clients = realClients({ 'main.tf': config });
  await clients.exec('terraform', 'init');
  if (workspace) await clients.exec('terraform', 'workspace', 'new', workspace);
  await clients.exec(...APPLY, '-var=owner=real');
  return clients;
}

test.each([
  ['default local state', MAIN, undefined],
  ['a selected workspace', MAIN, 'prod'],
  ['a workspace that is called slipway', MAIN, 'slipway'],
  ['a local backend with a path', backend('"local" { path = "real.tfstate" }'), undefined],
])('with %s, each run starts empty and leaves every file as it was', async (_name, config, workspace) => {
  const { cwd, run, exec } = await inUse(config, workspace);
  const before = files(cwd);
  expect(await run(...APPLY)).toContain('1 added, 0 changed, 0 destroyed');
  expect(await run('sh', '-c', `terraform init && ${APPLY.join(' ')}`)).toContain('1 added, 0 changed, 0 destroyed');
  expect(files(cwd)).toEqual(before);
  expect(await exec('terraform', 'output', '-raw', 'owner')).toBe('real');
});

test('a configuration with remote state runs unchanged, and its backend hears nothing', async () => {
  const remote = { state: '', calls: 0 };
  const server = createServer((request, response) => {
    remote.calls++;
    void text(request).then((body) => {
      remote.state = body || remote.state;
      response.writeHead(remote.state ? 200 : 404).end(remote.state);
    });
  }).listen(0, '127.0.0.1');
  onTestFinished(() => void server.close());
  await once(server, 'listening');
  const { run } = await inUse(
    backend(`"http" { address = "http://127.0.0.1:${(server.address() as AddressInfo).port}" }`),
  );
  const before = { ...remote };
  expect(before.state).toContain('real');
  expect(await run(...APPLY)).toContain('1 added');
  expect(await run('sh', '-c', `terraform init && ${APPLY.join(' ')}`)).toContain('1 added');
  expect(remote).toEqual(before);
});

test('-chdir is followed, with the providers and modules installed there', async () => {
  const { cwd, run, exec } = realClients();
  mkdirSync(join(cwd, 'infra/part'), { recursive: true });
  writeFileSync(join(cwd, 'infra/part/main.tf'), MAIN);
  writeFileSync(join(cwd, 'infra/main.tf'), 'provider "google" {}\nmodule "part" { source = "./part" }');
  await exec('terraform', '-chdir=infra', 'init');
  const before = readdirSync(join(cwd, 'infra'));
  expect(await run('terraform', '-chdir=infra', 'apply', '-auto-approve')).toContain('1 added');
  expect(readdirSync(join(cwd, 'infra')).filter((name) => name !== '.slipway')).toEqual(before);
});

test('after env, state lasts from command to command, apart from the real one', async () => {
  const { cwd, exec, pointAt } = await inUse(MAIN);
  const real = readFileSync(join(cwd, 'terraform.tfstate'));
  const trial = await pointAt((await slipwayServe(['--memory'])).url);
  await trial(...APPLY);
  expect(await trial('terraform', 'output', '-raw', 'owner')).toBe('trial');
  expect(await exec('terraform', 'output', '-raw', 'owner')).toBe('real');
  expect(readFileSync(join(cwd, 'terraform.tfstate'))).toEqual(real);
});

test('in a fresh clone a remote backend is refused, and an override file stands in for it from run to run', async () => {
  const { cwd, run } = realClients({ 'main.tf': backend('"gcs" { bucket = "shop-state" }') });
  await expect(run('terraform', 'init')).rejects.toThrow('CONNECT storage.googleapis.com:443');
  writeFileSync(join(cwd, 'trial_override.tf'), 'terraform {\n  backend "local" {}\n}\n');
  await run('terraform', 'init');
  for (const _ of ['first', 'second']) expect(await run(...APPLY)).toContain('1 added');
});
