import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { clusterBody, PARENT, ZONE } from '../../test/support/edge-fixtures.ts';
import { slipway, slipwayServe } from '../../test/support/slipway-process.ts';
import { scratchFolder } from '../../test/support/test-cloud.ts';
import { httpTransport } from '../api/http-transport.ts';

async function serve(...flags: string[]) {
  const server = await slipwayServe(flags);
  const transport = await httpTransport(server.url);
  onTestFinished(() => transport.close());
  const call = transport.call.bind(transport);
  return {
    ...server,
    call,
    create: (clusterId: string) =>
      call('edgecontainer.v1/EdgeContainer.CreateCluster', { parent: PARENT, clusterId, cluster: clusterBody() }),
    createPool: (nodePoolId: string, nodeCount: number) =>
      call('edgecontainer.v1/EdgeContainer.CreateNodePool', {
        parent: `${PARENT}/clusters/shop`,
        nodePoolId,
        nodePool: { nodeLocation: ZONE, nodeCount },
      }),
    machines: async (parent = PARENT) =>
      (await call('edgecontainer.v1/EdgeContainer.ListMachines', { parent })).machines ?? [],
    unfinished: async () => (await call('slipway.v1/Admin.ReadClock', {})).unfinishedOperations ?? 0,
  };
}

describe('after kill -9', () => {
  test('operations finish, and no machine is lost or claimed twice', async () => {
    const flags = ['--data', scratchFolder(), '--pace', '600'];
    const first = await serve(...flags);
    await first.create('shop');
    const started = await Promise.all([first.createPool('a', 5), first.createPool('b', 4)]);
    const claimed = (await first.machines()).map(({ name, hostedNode }) => ({ name, hostedNode }));
    expect(await first.unfinished()).toBeGreaterThan(1);
    await first.stop('SIGKILL');

    // Nothing calls Edge Container until the stored steps have run.
    const second = await serve(...flags);
    await expect.poll(second.unfinished, { timeout: 30_000 }).toBe(0);
    for (const { name } of started)
      expect(await second.call('edgecontainer.v1/Operations.GetOperation', { name })).toHaveProperty(
        'response.nodeCount',
      );
    const machines = await second.machines();
    expect(machines.map(({ name, hostedNode }) => ({ name, hostedNode }))).toEqual(claimed);
    expect(new Set(machines.flatMap(({ hostedNode }) => hostedNode ?? [])).size).toBe(9);
    await expect(second.createPool('c', 4)).rejects.toMatchObject({ code: 'FAILED_PRECONDITION' });
    await second.createPool('c', 3);
  });

  test('every create that was answered is there', async () => {
    const data = scratchFolder();
    const first = await serve('--data', data);
    const answered: unknown[] = [];
    async function create(at: number) {
      const { metadata } = await first.create(`c${at}`);
      if (answered.push(metadata!.target) === 40) await first.stop('SIGKILL');
    }
    await Promise.allSettled(Array.from({ length: 300 }, (_, at) => create(at)));
    const { call } = await serve('--data', data);
    const { clusters = [] } = await call('edgecontainer.v1/EdgeContainer.ListClusters', {
      parent: PARENT,
      pageSize: 1000,
    });
    expect(answered.length).toBeGreaterThanOrEqual(40);
    expect(clusters.map(({ name }) => name)).toEqual(expect.arrayContaining(answered));
  });

  test('a command opens the folder itself, although the note of the server is still there', async () => {
    const data = scratchFolder();
    await (await serve('--data', data)).stop('SIGKILL');
    expect(await slipway(['clock', 'show', '--data', data])).toMatchObject({
      code: 0,
      stderr: expect.stringContaining(`local (${data})`),
    });
  });
});

describe('a data folder', () => {
  test('is readable by its owner only, and kept out of Git', async () => {
    const data = join(scratchFolder(), 'data');
    await (await serve('--data', data)).create('shop');
    const open = ['.', ...readdirSync(data)].filter((name) => statSync(join(data, name)).mode & 0o077);
    expect(open).toEqual([]);
    expect(readFileSync(join(data, '.gitignore'), 'utf8')).toBe('*\n');
  });

  test('has one server, through which other commands go, with its token', async () => {
    const data = scratchFolder();
    const { url, stop } = await slipwayServe(['--data', data], { env: { SLIPWAY_TOKEN: 'secret' } });
    await expect(slipwayServe(['--data', data])).rejects.toThrow('in use by another Slipway process');
    expect(await slipway(['clock', 'show', '--data', data])).toMatchObject({
      code: 0,
      stderr: expect.stringContaining(`served at ${url}`),
    });
    await stop();
    expect(existsSync(join(data, 'server.json'))).toBe(false);
  });

  test('is shared by commands that start at once, each taking its turn', async () => {
    const data = join(scratchFolder(), 'data');
    const results = await Promise.all([1, 2, 3, 4].map(() => slipway(['clock', 'advance', '1d', '--data', data])));
    const days = results.map(({ stdout }) => Math.round((Date.parse(stdout.trim()) - Date.now()) / 86_400_000));
    expect(days.sort((a, b) => a - b)).toEqual([1, 2, 3, 4]);
  });
});

describe('--config', () => {
  function configFile(text: string | Buffer) {
    const file = join(scratchFolder(), 'world.yaml');
    writeFileSync(file, text);
    return file;
  }
  const WORLD = `projects:\n  - id: shop\nedge:\n  zones:\n    - name: ${ZONE}\n      machines:\n        - name: till\n`;
  const SHOP = 'projects/shop/locations/us-central1';

  test('replaces the projects and machines, and is remembered', async () => {
    const data = scratchFolder();
    await (await serve('--data', data, '--config', configFile(`\uFEFF${WORLD.replaceAll('\n', '\r\n')}`))).stop();
    const { machines } = await serve('--data', data);
    expect(await machines(SHOP)).toMatchObject([{ name: `${SHOP}/machines/till` }]);
    await expect(machines()).rejects.toMatchObject({ code: 'PERMISSION_DENIED' });
  });

  test('takes what "slipway config" prints, and gives the built-in world', async () => {
    const pinned = await serve('--memory', '--config', configFile((await slipway(['config'])).stdout));
    expect(await pinned.machines()).toEqual(await (await serve('--memory')).machines());
  });

  test('reads values as people type them, and refuses text that is not UTF-8', async () => {
    const text = `${WORLD}          disabled: TRUE\n          labels: { bios: 1.5, os: 1.10, room: café }\n`;
    const { machines } = await serve('--memory', '--config', configFile(text));
    expect(await machines(SHOP)).toMatchObject([{ disabled: true, labels: { bios: '1.5', os: '1.10', room: 'café' } }]);
    await expect(serve('--memory', '--config', configFile(Buffer.from(text, 'latin1')))).rejects.toThrow(
      'world.yaml: the file is not UTF-8',
    );
  });

  test('has all its faults reported by file and line', async () => {
    const file = configFile(`${WORLD}          rack: 3\n        - labels: {}\n  versions: [1.12]\n`);
    const { code, stderr } = await slipway(['serve', '--memory', '--config', file]);
    expect(code).toBe(1);
    expect(stderr).toContain(`${file}:8: edge.zones[0].machines[0].rack: there is no such setting`);
    expect(stderr).toContain(`${file}:9: edge.zones[0].machines[1].name: is required`);
    expect(stderr).toContain(`${file}:10: edge.versions[0]: write a version such as 1.12.0`);
  });

  test('is refused, and not stored, if it takes away a machine that hosts a node', async () => {
    const data = scratchFolder();
    const first = await serve('--data', data);
    await first.create('shop');
    await first.createPool('a', 1);
    await first.stop();
    await expect(serve('--data', data, '--config', configFile('edge:\n  zones: []\n'))).rejects.toThrow(
      'customer-a-01',
    );
    expect(await (await serve('--data', data)).machines()).toHaveLength(24);
  });
});
