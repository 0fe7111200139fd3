import { callMethod } from '../../src/api/transport.ts';
import { nodes } from '../../src/cloud/fleet/nodes.ts';
import type { CloudOptions } from '../../src/cloud/kernel/start-kernel.ts';
import { testCloud } from './test-cloud.ts';

export const PROJECT = 'projects/demo-project';
export const ZONE = 'us-central1-a';
export const PARENT = `${PROJECT}/locations/${ZONE}`;
export const SHOP = `${PARENT}/clusters/shop`;
export const WEB = `${SHOP}/nodePools/web`;
export const SUBNET = `${PROJECT}/regions/us-central1/subnetworks/default`;

/** The regular channel's default version, the patch before it, and the minor versions on either side. */
export const CURRENT = '1.35.7-gke.1222000';
export const OLDER_PATCH = '1.35.6-gke.1250000';
export const OLDER_MINOR = '1.34.9-gke.1655001';
export const NEWER_MINOR = '1.36.0-gke.3302004';

const HOUR = 3600;

/** A cloud with shorthands for GKE. The cluster is `shop` and the pool `web`, unless a call says otherwise. */
export function gkeCloud(options: CloudOptions = {}, location = ZONE) {
  const cloud = testCloud(options);
  const parent = `${PROJECT}/locations/${location}`;
  const shop = `${parent}/clusters/shop`;
  const call = (method, request) => callMethod(cloud, `container.v1beta1/ClusterManager.${method}`, request);
  const compute = (method, request) =>
    callMethod(cloud, `compute.v1/${method}`, { project: 'demo-project', ...request });
  const operation = ({ name }) => call('GetOperation', { name: `${parent}/operations/${name}` });

  /** Lets an operation run to its end, at any pace. */
  async function finish(started) {
    let current = await started;
    while (current.status !== 'DONE') {
      await cloud.advance(HOUR);
      current = await operation(current);
    }
    return current;
  }

  const onPool = (method, request = {}, id = 'web') => call(method, { name: `${shop}/nodePools/${id}`, ...request });

  return {
    ...cloud,
    gke: call,
    compute,
    operation,
    finish,
    onPool,
    onCluster: (method, request = {}) => call(method, { name: shop, ...request }),
    create: (cluster = {}) =>
      finish(call('CreateCluster', { parent, cluster: { name: 'shop', initialNodeCount: 1, ...cluster } })),
    get: () => call('GetCluster', { name: shop }),
    update: (update) => call('UpdateCluster', { name: shop, update }),
    startPool: (pool = {}) => call('CreateNodePool', { parent: shop, nodePool: { name: 'web', ...pool } }),
    addPool(pool = {}) {
      return finish(this.startPool(pool));
    },
    pool: (id = 'web') => onPool('GetNodePool', {}, id),
    updatePool: (update, id = 'web') => onPool('UpdateNodePool', update, id),
    cancel: ({ name }) => call('CancelOperation', { name: `${parent}/operations/${name}` }),
    nodes: (id = 'web') => cloud.run(({ store }) => store.list(nodes, `gke/pools:${shop}/nodePools/${id}/`)),
    subnet: (subnetwork = 'default') => compute('Subnetworks.Get', { region: 'us-central1', subnetwork }),
    instances: async (zone = ZONE) => (await compute('Instances.List', { zone })).items ?? [],

    /** The managed groups that a pool's `instanceGroupUrls` name. */
    async managers(id = 'web') {
      const { instanceGroupUrls = [] } = await onPool('GetNodePool', {}, id);
      return Promise.all(
        instanceGroupUrls.map((url) => {
          const [zone, , instanceGroupManager] = url.split('/').slice(-3);
          return compute('InstanceGroupManagers.Get', { zone, instanceGroupManager });
        }),
      );
    },

    /** A custom network `vpc` with a subnetwork that has these secondary ranges. */
    async addSubnet(name, ipCidrRange, ranges = {}) {
      await compute('Networks.Get', { network: 'vpc' }).catch(() =>
        compute('Networks.Insert', { networkResource: { name: 'vpc', autoCreateSubnetworks: false } }),
      );
      const secondaryIpRanges = Object.entries(ranges).map(([rangeName, range]) => ({ rangeName, ipCidrRange: range }));
      const subnetworkResource = { name, ipCidrRange, network: 'global/networks/vpc', secondaryIpRanges };
      await compute('Subnetworks.Insert', { region: 'us-central1', subnetworkResource });
    },
  };
}

/** The same, with the cluster made. */
export async function gkeCluster(cluster = {}, options: CloudOptions = {}, location = ZONE) {
  const gke = gkeCloud(options, location);
  await gke.create(cluster);
  return gke;
}

/** An operation's progress, by the names of its metrics. */
export const metricsOf = ({ progress }) =>
  Object.fromEntries(progress.metrics.map(({ name, intValue }) => [name, Number(intValue)]));
