import { expect, test } from 'vitest';
import { ADMIN, adminBody, CLUSTER, MEMBERSHIP, PARENT, V35, V36 } from '../support/bare-metal-fixtures.ts';
import { realClients } from '../support/real-clients.ts';
import { testServer } from '../support/test-cloud.ts';

test('gcloud creates, drains, upgrades and enrolls a BGP cluster, and reports a failed preflight check', async () => {
  const { url, rest } = await testServer({ config: { bareMetal: { unreachable: ['10.200.1.66'] } } });
  await rest('POST', `/gkeonprem/v1/${PARENT}/bareMetalAdminClusters?bareMetalAdminClusterId=admin`, adminBody());
  const client = await realClients().pointAt(url);
  const metal = (words: string) =>
    client('gcloud', 'container', 'bare-metal', ...words.split(/\s+/), '--location=us-central1');
  const create = (node: string) =>
    metal(`clusters create plant --version=${V35} --admin-cluster-membership=${MEMBERSHIP}
      --island-mode-pod-address-cidr-blocks=192.168.0.0/16 --island-mode-service-address-cidr-blocks=10.96.0.0/20
      --control-plane-node-configs=node-ip=${node} --control-plane-vip=10.200.1.100 --ingress-vip=10.200.1.112
      --control-plane-load-balancer-port=443 --bgp-asn=65001 --bgp-peer-configs=asn=65000,ip=10.200.1.254
      --bgp-address-pools=pool=front,addresses=10.200.1.112/28 --lvp-share-path=/mnt/share --lvp-share-storage-class=shared
      --lvp-node-mounts-config-path=/mnt/disks --lvp-node-mounts-config-storage-class=disks`);

  await expect(create('10.200.1.66')).rejects.toThrow('the machine 10.200.1.66 is unreachable');
  await create('10.200.1.2');
  await metal('node-pools create line --cluster=plant --node-configs=node-ip=10.200.2.10');
  await metal(`clusters update plant --version=${V36} --maintenance-address-cidr-blocks=10.200.2.0/24`);
  // gcloud's stable track has no command for this.
  await rest('DELETE', `/gkeonprem/v1/${CLUSTER}:unenroll?force=true`);
  await metal(`clusters enroll plant --admin-cluster-membership=${MEMBERSHIP}`);
  await metal('node-pools enroll line --cluster=plant');

  const fields = 'adminClusterName,status.version,maintenanceStatus.machineDrainStatus.drainedMachines[0].nodeIp';
  expect(await metal(`clusters describe plant --format=value(${fields})`)).toBe(`${ADMIN}\t${V36}\t10.200.2.10`);
  expect(await metal('admin-clusters list --format=value(name.basename())')).toBe('admin');
  expect(await metal('operations list --format=value(metadata.type)')).toContain('UPGRADE');
});
