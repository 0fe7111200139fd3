import type {
  BareMetalAdminCluster,
  BareMetalCluster,
  BareMetalNodePool,
  OperationMetadata,
} from '../../src/api/generated/gkeonprem.v1.ts';
import { type JsonObject, setPath } from '../../src/api/json.ts';
import { callMethod } from '../../src/api/transport.ts';
import type { CloudOptions } from '../../src/cloud/kernel/start-kernel.ts';
import { testCloud } from './test-cloud.ts';

export const PARENT = 'projects/demo-project/locations/us-central1';
export const ADMIN = `${PARENT}/bareMetalAdminClusters/admin`;
export const CLUSTER = `${PARENT}/bareMetalClusters/plant`;
export const POOL = `${CLUSTER}/bareMetalNodePools/line`;
export const MEMBERSHIP = 'projects/123456789012/locations/us-central1/memberships/admin';

export const [V34, V35, V36] = ['1.34.1000-gke.111', '1.35.600-gke.141', '1.36.200-gke.118'];

export const CONTROL_PLANE = 'controlPlane.controlPlaneNodePoolConfig.nodePoolConfig';
export const PODS = 'networkConfig.islandModeCidr.podAddressCidrBlocks';
export const SERVICES = 'networkConfig.islandModeCidr.serviceAddressCidrBlocks';
export const BLOCKS = 'maintenanceConfig.maintenanceAddressCidrBlocks';

/** Values by their dotted paths. `undefined` removes one. */
export type Edits = Record<string, unknown>;

export function edited<T extends object>(body: T, edits: Edits = {}): T {
  const copy = structuredClone(body);
  for (const [path, value] of Object.entries(edits)) setPath(copy as JsonObject, path, structuredClone(value));
  return copy;
}

export const machines = (...addresses: string[]) => ({ nodeConfigs: addresses.map((nodeIp) => ({ nodeIp })) });
export const workers = (count: number, subnet = 2) =>
  machines(...Array.from({ length: count }, (_, at) => `10.200.${subnet}.${10 + at}`));

export const addressPools = (...addresses: string[]) => [{ pool: 'front', addresses }];
export const bgp = (edits?: Edits) =>
  edited(
    {
      asn: '65001',
      bgpPeerConfigs: [{ asn: '65000', ipAddress: '10.200.1.254' }],
      addressPools: addressPools('10.200.1.112/28'),
    },
    edits,
  );

const site = (subnet: number) => ({
  networkConfig: {
    islandModeCidr: { podAddressCidrBlocks: ['192.168.0.0/16'], serviceAddressCidrBlocks: ['10.96.0.0/20'] },
  },
  controlPlane: { controlPlaneNodePoolConfig: { nodePoolConfig: machines(`10.200.${subnet}.2`) } },
  loadBalancer: {
    vipConfig: { controlPlaneVip: `10.200.${subnet}.100` },
    portConfig: { controlPlaneLoadBalancerPort: 443 },
  },
  storage: {
    lvpShareConfig: { lvpConfig: { path: '/mnt/share', storageClass: 'shared' } },
    lvpNodeMountsConfig: { path: '/mnt/disks', storageClass: 'disks' },
  },
});

export const adminBody = (edits?: Edits): BareMetalAdminCluster => edited({ ...site(0), bareMetalVersion: V36 }, edits);

export const clusterBody = (edits?: Edits): BareMetalCluster =>
  edited(
    edited(
      { ...site(1), bareMetalVersion: V35, adminClusterMembership: MEMBERSHIP },
      {
        'loadBalancer.vipConfig.ingressVip': '10.200.1.112',
        'loadBalancer.metalLbConfig.addressPools': addressPools('10.200.1.112/28'),
      },
    ),
    edits,
  );

export const poolBody = (edits?: Edits): BareMetalNodePool => edited({ nodePoolConfig: workers(1) }, edits);

type Resource = BareMetalCluster & BareMetalNodePool;

export interface Operation {
  name: string;
  done?: boolean;
  error?: { code: number; message: string; details?: object[] };
  metadata: OperationMetadata;
  response?: Resource;
}

const typeOf = (name: string) => `B${name.split('/').at(-2)!.slice(1, -1)}`;
const fieldOf = (name: string) => name.split('/').at(-2)!.slice(0, -1);

/** A cloud, with short ways to call GKE On-Prem about any of its three resources by name. */
export function metalCloud(options?: CloudOptions) {
  const cloud = testCloud(options);
  const rpc = <Reply = Operation>(method: string, request: object) =>
    callMethod(cloud, `gkeonprem.v1/${method.includes('.') ? '' : 'GkeOnPrem.'}${method}`, request) as Promise<Reply>;
  const place = (name: string) => ({
    parent: name.split('/').slice(0, -2).join('/'),
    [`${fieldOf(name)}Id`]: name.split('/').at(-1),
  });
  const create = (name: string, body: object, flags?: object) =>
    rpc(`Create${typeOf(name)}`, { ...place(name), [fieldOf(name)]: body, ...flags });
  return {
    ...cloud,
    rpc,
    create,
    admin: (edits?: Edits, flags?: object) => create(ADMIN, adminBody(edits), flags),
    cluster: (edits?: Edits, flags?: object) => create(CLUSTER, clusterBody(edits), flags),
    pool: (edits?: Edits, flags?: object) => create(POOL, poolBody(edits), flags),
    get: (name: string, flags?: object) => rpc<Resource>(`Get${typeOf(name)}`, { name, ...flags }),
    /** The mask is the paths of the edits, unless the flags give one. */
    update: (name: string, edits: Edits, flags?: object) =>
      rpc(`Update${typeOf(name)}`, {
        [fieldOf(name)]: edited({ name }, edits),
        updateMask: Object.keys(edits).join(','),
        ...flags,
      }),
    delete: (name: string, flags?: object) => rpc(`Delete${typeOf(name)}`, { name, ...flags }),
    unenroll: (name: string, flags?: object) => rpc(`Unenroll${typeOf(name)}`, { name, ...flags }),
    enroll: (name: string, flags?: object) => rpc(`Enroll${typeOf(name)}`, { ...place(name), ...flags }),
    operation: ({ name }: Operation) => rpc('Operations.GetOperation', { name }),
    cancel: ({ name }: Operation) => rpc('Operations.CancelOperation', { name }),
    /** Moves a manual clock past the end of anything that is running. */
    finish: () => cloud.advance(86_400),
  };
}

/** A cloud that has the admin cluster, the user cluster and its pool, all running. */
export async function metalSite(options?: CloudOptions, edits: { admin?: Edits; cluster?: Edits; pool?: Edits } = {}) {
  const metal = metalCloud(options);
  for (const part of ['admin', 'cluster', 'pool'] as const) {
    await metal[part](edits[part]);
    await metal.finish();
  }
  return metal;
}

/** The warnings in the cluster that a successful operation holds, one to a line. */
export function warningsOf({ response }: Operation) {
  if (!response) throw new Error('The operation has no response');
  const results = response.validationCheck?.status?.result ?? [];
  return results.flatMap(({ state, reason }) => (state === 'STATE_WARNING' ? [reason] : [])).join('\n');
}
