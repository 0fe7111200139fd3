import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { dump } from 'js-yaml';

const [REGION, ZONE, FLEET, ADMIN] = ['us-central1', 'us-central1-a', 'projects/123456789012', 'admin@example.com'];
const [NODES, PODS, SERVICES] = ['10.2.0.0/16', '10.0.0.0/16', '10.1.0.0/16'];

/** A site is four resources: a network, a subnetwork, an instance group and an edge cluster. */
const siteNames = (resources: number): string[] => Array.from({ length: resources / 4 }, (_, at) => `site-${at}`);

export function writeManifests(folder: string, resources: number): string {
  const documents = siteNames(resources).flatMap((name) => {
    const object = (group: string, kind: string, spec: object): string =>
      dump({ apiVersion: `${group}.cnrm.cloud.google.com/v1beta1`, kind, metadata: { name }, spec });
    return [
      object('compute', 'ComputeNetwork', { autoCreateSubnetworks: false }),
      object('compute', 'ComputeSubnetwork', { region: REGION, ipCidrRange: NODES, networkRef: { name } }),
      object('compute', 'ComputeInstanceGroup', {
        zone: ZONE,
        networkRef: { name },
        namedPort: [{ name: 'http', port: 80 }],
      }),
      object('edgecontainer', 'EdgeContainerCluster', {
        location: REGION,
        fleet: { projectRef: { external: FLEET } },
        authorization: { adminUsers: { usernameRef: { external: ADMIN } } },
        networking: { clusterIpv4CidrBlocks: [PODS], servicesIpv4CidrBlocks: [SERVICES] },
      }),
    ];
  });
  const file = join(folder, 'sites.yaml');
  writeFileSync(file, documents.join('---\n'));
  return file;
}

/** The same resources, as a Terraform configuration. */
export function writeTerraform(folder: string, resources: number): void {
  const each = (settings: (network: string) => object): object =>
    Object.fromEntries(
      siteNames(resources).map((name) => [name, { name, ...settings(`\${google_compute_network.${name}.id}`) }]),
    );
  const resource = {
    google_compute_network: each(() => ({ auto_create_subnetworks: false })),
    google_compute_subnetwork: each((network) => ({ region: REGION, ip_cidr_range: NODES, network })),
    google_compute_instance_group: each((network) => ({
      zone: ZONE,
      network,
      named_port: [{ name: 'http', port: 80 }],
    })),
    google_edgecontainer_cluster: each(() => ({
      location: REGION,
      fleet: { project: FLEET },
      authorization: { admin_users: { username: ADMIN } },
      networking: { cluster_ipv4_cidr_blocks: [PODS], services_ipv4_cidr_blocks: [SERVICES] },
    })),
  };
  writeFileSync(join(folder, 'main.tf.json'), JSON.stringify({ resource }));
}

/** Runs a program, which has to succeed, and gives its time in milliseconds and its standard output. */
export async function timeProgram(
  [program = '', ...args]: string[],
  cwd: string,
  env: Record<string, string> = {},
): Promise<{ time: number; output: string }> {
  const start = performance.now();
  const child = spawn(program, args, { cwd, env: { ...process.env, ...env }, stdio: ['ignore', 'pipe', 'pipe'] });
  const [output, errors, [code]] = await Promise.all([text(child.stdout), text(child.stderr), once(child, 'close')]);
  if (code !== 0)
    throw new Error(`${program} ${args.join(' ')} ended with ${code}:\n${(output + errors).slice(-2000)}`);
  return { time: performance.now() - start, output };
}
