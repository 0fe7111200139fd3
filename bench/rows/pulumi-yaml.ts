import { execFile } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { dump } from 'js-yaml';
import { SLIPWAY, scratchFolder } from '../processes.ts';
import type { Row } from '../row.ts';

const NAMES = Array.from({ length: 300 }, (_, at) => `shop-${at}`);
const ADMIN = 'admin@example.com';
const SHARED = {
  location: 'us-central1',
  networking: { clusterIpv4CidrBlocks: ['10.0.0.0/16'], servicesIpv4CidrBlocks: ['10.1.0.0/16'] },
};

function program(): object {
  const properties = {
    ...SHARED,
    fleet: { project: 'projects/${project.number}' },
    authorization: { adminUsers: { username: ADMIN } },
  };
  return {
    variables: { project: { 'fn::invoke': { function: 'gcp:organizations:getProject' } } },
    resources: Object.fromEntries(NAMES.map((name) => [name, { type: 'gcp:edgecontainer:Cluster', properties }])),
  };
}

function manifests(): object {
  const spec = {
    ...SHARED,
    fleet: { projectRef: { external: 'projects/123456789012' } },
    authorization: { adminUsers: { usernameRef: { external: ADMIN } } },
  };
  const apiVersion = 'edgecontainer.cnrm.cloud.google.com/v1beta1';
  return {
    kind: 'List',
    items: NAMES.map((name) => ({ apiVersion, kind: 'EdgeContainerCluster', metadata: { name }, spec })),
  };
}

async function timeApply(content: object): Promise<number> {
  const data = scratchFolder();
  const file = join(data, 'input.yaml');
  writeFileSync(file, dump(content, { noRefs: true }));
  const start = performance.now();
  const { stdout } = await promisify(execFile)(process.execPath, [
    SLIPWAY,
    'apply',
    '-f',
    file,
    '--target',
    'local',
    '--data',
    data,
  ]);
  if (!stdout.includes(`Result: ${NAMES.length} created.`)) throw new Error(`The apply did something else:\n${stdout}`);
  return performance.now() - start;
}

export const row: Row = async () => [
  {
    work: `\`apply\` of a Pulumi YAML program of ${NAMES.length} clusters`,
    beside: 'the same clusters as manifests',
    unit: 'ms',
    goal: { atMost: 1.5 },
    rounds: 5,
    slipway: () => timeApply(program()),
    other: () => timeApply(manifests()),
  },
];
