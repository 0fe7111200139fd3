import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished } from 'vitest';
import { serviceCatalog } from '../../src/cloud/kernel/service-catalog.ts';
import { type CloudOptions, startKernel } from '../../src/cloud/kernel/start-kernel.ts';
import { openDatabase } from '../../src/cloud/kernel/store/database.ts';
import { SERVICES } from '../../src/cloud/open-cloud.ts';
import { type ServerOptions, startServer } from '../../src/server/start-server.ts';

const services = serviceCatalog(SERVICES);
await services.load();

/** As `openCloud`, but with every service loaded, so that a test can reach into the store at once. */
function openLoadedCloud(options: CloudOptions) {
  const database = openDatabase(options.data);
  try {
    return startKernel(database, services, options);
  } catch (error) {
    database.close();
    throw error;
  }
}

/** A folder that goes when the test ends. */
export function scratchFolder() {
  const folder = mkdtempSync(join(tmpdir(), 'slipway-test-'));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/** A cloud in this process, for one test. A fault inside it fails the test. */
export function testCloud(options: CloudOptions = {}) {
  const faults: unknown[] = [];
  const cloud = openLoadedCloud({ onFault: (fault) => faults.push(fault), ...options });
  onTestFinished(async () => {
    await cloud.close();
    expect(faults).toEqual([]);
  });
  return {
    ...cloud,
    advance: (seconds: number) => cloud.call('slipway.v1/Admin.AdvanceClock', { duration: `${seconds}s` }),
  };
}

/** The same behind a server. `rest('POST', '/edgecontainer/v1/...', body)` gives the status and the parsed body. */
export async function testServer(options: CloudOptions & ServerOptions = {}) {
  const cloud = testCloud(options);
  const server = await startServer(cloud, options);
  onTestFinished(() => server.close());
  async function rest(method: string, path: string, body?: unknown, headers?: Record<string, string>) {
    const text = body === undefined || typeof body === 'string' ? body : JSON.stringify(body);
    const response = await fetch(server.url + path, { method, headers, ...(text !== undefined && { body: text }) });
    return { status: response.status, body: JSON.parse(await response.text()) };
  }
  return { ...server, cloud, rest };
}

/** Expects a call to be refused with this code, and with a message that has or matches this text. */
export async function expectRefusal(call: Promise<unknown>, code: string, message: string | RegExp = '') {
  const text = typeof message === 'string' ? expect.stringContaining(message) : expect.stringMatching(message);
  await expect(call).rejects.toMatchObject({ code, message: text });
}
