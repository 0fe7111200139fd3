import { expect, test } from 'vitest';
import {
  cryptoKey,
  edgeCluster,
  edgePool,
  edgeVpn,
  keyRing,
  LOCATION,
  outcomes,
  serviceAccount,
  testConnector,
  ZONE,
} from '../../../../test/support/manifests.ts';
import { testCloud } from '../../../../test/support/test-cloud.ts';

const MERGE = { annotations: { 'cnrm.cloud.google.com/state-into-spec': 'merge' } };
const KEY = `${LOCATION}/keyRings/ring/cryptoKeys/key`;
const keys = [keyRing('ring'), cryptoKey('key')];

test('every field of a pool can be set, changed and read back', async () => {
  const connector = testConnector(testCloud());
  const others = [...keys, edgeCluster('store')];
  const identity = { resourceID: 'pool-1', projectRef: { external: 'demo-project' } };
  await connector.apply([...others, edgePool('workers', { ...identity, nodeConfig: { labels: { old: 'x' } } })]);
  const settings = {
    nodeCount: 2,
    machineFilter: 'NOT name:nonesuch',
    nodeConfig: { labels: { 'example.com/tier': 'web' } },
  };
  const changed = edgePool('workers', {
    ...identity,
    ...settings,
    localDiskEncryption: { kmsKeyRef: { name: 'key' }, kmsKeyState: 'ignored' },
  });
  expect(outcomes(await connector.apply([...others, changed]))).toMatchObject({ workers: 'update' });

  const [{ spec, status }] = await connector.get([
    edgePool('workers', { ...identity, nodeCount: 2 }, MERGE),
    ...others,
  ]);
  const outputs = { kmsKeyActiveVersion: `${KEY}/cryptoKeyVersions/1`, kmsKeyState: 'KMS_KEY_STATE_KEY_AVAILABLE' };
  expect(spec).toEqual({ ...changed.spec, localDiskEncryption: { kmsKeyRef: { external: KEY }, ...outputs } });
  expect(status).toMatchObject({
    conditions: [{ type: 'Ready', status: 'True', reason: 'UpToDate', message: 'The resource is up to date' }],
    createTime: expect.any(String),
    updateTime: expect.any(String),
    nodeVersion: '1.12.0',
    observedGeneration: 1,
    observedState: { localDiskEncryption: outputs },
  });
});

test('a cluster takes every field, and changes its key, its settings and its version in three calls', async () => {
  const connector = testConnector(testCloud());
  const spec = {
    authorization: { adminUsers: { usernameRef: { name: 'cluster-admin' } } },
    controlPlane: {
      local: {
        nodeLocation: ZONE,
        nodeCount: 1,
        machineFilter: 'NOT name:nonesuch',
        sharedDeploymentPolicy: 'ALLOWED',
      },
    },
    networking: {
      clusterIpv4CidrBlocks: ['10.0.0.0/16'],
      servicesIpv4CidrBlocks: ['10.1.0.0/16'],
      clusterIpv6CidrBlocks: ['fd00:1::/48'],
      servicesIpv6CidrBlocks: ['fd00:2::/112'],
    },
    externalLoadBalancerIpv4AddressPools: ['10.100.0.0/28'],
    systemAddonsConfig: { ingress: { disabled: false, ipv4Vip: '10.100.0.1' } },
  };
  const others = [...keys, serviceAccount('cluster-admin')];
  expect(outcomes(await connector.apply([edgeCluster('store', spec), ...others]))).toMatchObject({ store: 'create' });

  const changes = {
    controlPlaneEncryption: { kmsKeyRef: { name: 'key' } },
    releaseChannel: 'NONE',
    targetVersion: '1.13.0',
  };
  const objects = [edgeCluster('store', { ...spec, ...changes }), ...others];
  await connector.apply(objects);
  expect(connector.writes).toEqual(['UpdateCluster', 'UpdateCluster', 'UpgradeCluster']);
  expect((await connector.get(objects))[0].status).toMatchObject({
    conditions: [{ reason: 'UpToDate' }],
    controlPlaneVersion: '1.13.0',
    maintenanceEvents: [{ state: 'SUCCEEDED', targetVersion: '1.13.0' }],
    observedState: {
      networking: { networkType: 'DUALSTACK_V4_V6' },
      fleet: { membership: expect.stringContaining('/memberships/store') },
    },
  });
});

test('a VPN connection only warns of a label edit, and refuses any other', async () => {
  const connector = testConnector(testCloud());
  const site = (spec, metadata) => [edgeVpn('link', spec, metadata), edgeCluster('store')];
  await connector.apply(site());
  expect((await connector.apply(site({}, { labels: { a: 'b' } })))[1]).toMatchObject({
    action: 'none',
    notes: [expect.stringContaining('metadata.labels.a')],
  });
  expect(outcomes(await connector.apply(site({ router: 'mine' }))).link).toContain('spec.router cannot change');
  expect((await connector.get(site()))[0].status.details).toMatchObject([
    { state: 'STATE_CONNECTED', cloudRouter: [{ name: expect.any(String) }] },
  ]);
});
