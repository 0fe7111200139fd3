import { execFile } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { SLIPWAY, scratchFolder, startSlipway } from './processes.ts';

export interface Estate {
  /** Runs a command against it, and gives the time taken. Throws unless the output has `expected`. */
  time(expected: string, ...args: string[]): Promise<number>;
  /** Manifests that change a label on every resource. */
  relabelled: string;
}

/** As many of each: edge clusters, keys, disks and instances. */
function manifests(count: number, stage: string): string {
  const object = (group: string, kind: string, name: string, spec: object): object => ({
    apiVersion: `${group}.cnrm.cloud.google.com/v1beta1`,
    kind,
    metadata: { name, labels: { stage } },
    spec,
  });
  const sites = Array.from({ length: count / 4 }, (_, at) => [
    object('edgecontainer', 'EdgeContainerCluster', `shop-${at}`, {
      location: 'us-central1',
      fleet: { projectRef: { external: 'projects/123456789012' } },
      authorization: { adminUsers: { usernameRef: { external: 'admin@example.com' } } },
      networking: { clusterIpv4CidrBlocks: ['10.0.0.0/16'], servicesIpv4CidrBlocks: ['10.1.0.0/16'] },
    }),
    object('kms', 'KMSCryptoKey', `shop-${at}`, { keyRingRef: { name: 'shops' } }),
    object('compute', 'ComputeDisk', `shop-${at}`, { location: 'us-central1-a', size: 10 }),
    object('compute', 'ComputeInstance', `shop-${at}`, {
      zone: 'us-central1-a',
      machineType: 'e2-small',
      bootDisk: { sourceDiskRef: { name: `shop-${at}` } },
      networkInterface: [{ networkRef: { external: 'default' } }],
    }),
  ]);
  const ring = object('kms', 'KMSKeyRing', 'shops', { location: 'us-central1' });
  const file = join(scratchFolder(), 'estate.json');
  writeFileSync(file, JSON.stringify({ kind: 'List', items: [ring, ...sites.flat()] }));
  return file;
}

/** A server that holds this many resources. */
export async function startEstate(count: number): Promise<Estate> {
  const [{ url }, data] = [await startSlipway('--memory'), scratchFolder()];
  async function time(expected: string, ...args: string[]): Promise<number> {
    const start = performance.now();
    const command = [SLIPWAY, ...args, '--target', url, '--data', data];
    const { stdout, stderr } = await promisify(execFile)(process.execPath, command, { maxBuffer: 2 ** 28 });
    if (!(stdout + stderr).includes(expected))
      throw new Error(`${args[0]} did something else:\n${stdout.slice(-500)}${stderr}`);
    return performance.now() - start;
  }
  await time(`${count + 1} created`, 'apply', '-f', manifests(count, 'pilot'));
  return { time, relabelled: manifests(count, 'live') };
}
