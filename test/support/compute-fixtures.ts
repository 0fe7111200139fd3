import { expect } from 'vitest';
import { testServer } from './test-cloud.ts';

export const ROOT = 'https://www.googleapis.com/compute/v1/projects/demo-project';
export const ZONE = 'zones/us-central1-a';
export const REGION = 'regions/us-central1';

export const BOOT_DISK = {
  boot: true,
  autoDelete: true,
  initializeParams: { sourceImage: 'projects/debian-cloud/global/images/family/debian-12' },
};

export const vm = (name: string, fields: object = {}) => ({
  name,
  machineType: `${ZONE}/machineTypes/e2-small`,
  disks: [BOOT_DISK],
  networkInterfaces: [{}],
  ...fields,
});

export const template = (name: string, properties: object = {}) => ({
  name,
  properties: { machineType: 'n1-standard-1', disks: [BOOT_DISK], networkInterfaces: [{}], ...properties },
});

export const inSubnet = (name: string, nic: object = {}) => ({
  networkInterfaces: [{ subnetwork: `${REGION}/subnetworks/${name}`, ...nic }],
});

/** Compute over REST, for one test. Paths are relative to `demo-project`, and a call that is refused rejects. */
export async function testCompute(options: Parameters<typeof testServer>[0] = {}) {
  const server = await testServer(options);
  async function call(verb: string, path: string, body?: unknown) {
    const url = path.startsWith('/') ? path : `/compute/v1/projects/demo-project/${path}`;
    const reply = await server.rest(verb, url, body);
    if (reply.status === 200) return reply.body;
    const { message, errors } = reply.body.error;
    throw Object.assign(new Error(message), { status: reply.status, reason: errors?.[0].reason });
  }
  const post = (path: string, body?: unknown) => call('POST', path, body);
  const get = (path: string, query?: Record<string, string>) =>
    call('GET', query ? `${path}?${new URLSearchParams(query)}` : path);
  return {
    ...server,
    get,
    post,
    patch: (path: string, body: unknown) => call('PATCH', path, body),
    put: (path: string, body: unknown) => call('PUT', path, body),
    remove: (path: string) => call('DELETE', path),
    names: async (path: string, query?: Record<string, string>) =>
      ((await get(path, query)).items ?? []).map(({ name }: { name: string }) => name),
    network: (name: string) => post('global/networks', { name, autoCreateSubnetworks: false }),
    subnet: (name: string, network: string, ipCidrRange: string, fields: object = {}, region = REGION) =>
      post(`${region}/subnetworks`, { name, network: `global/networks/${network}`, ipCidrRange, ...fields }),
    instance: (name: string, fields?: object) => post(`${ZONE}/instances`, vm(name, fields)),
    nic: async (name: string) => (await get(`${ZONE}/instances/${name}`)).networkInterfaces[0],
  };
}

export async function expectRefused(call: Promise<unknown>, status: number, reason: string, message = '') {
  await expect(call).rejects.toMatchObject({ status, reason, message: expect.stringContaining(message) });
}

export const expectInvalid = (call: Promise<unknown>, message: string) => expectRefused(call, 400, 'invalid', message);

export const expectInUse = (call: Promise<unknown>, user: string) =>
  expectRefused(call, 400, 'resourceInUseByAnotherResource', `is already being used by 'projects/demo-project/${user}`);
