import { expect, test } from 'vitest';
import { clusterBody, PARENT } from '../support/edge-fixtures.ts';
import { realClients } from '../support/real-clients.ts';
import { slipwayServe } from '../support/slipway-process.ts';

const EDGE = 'google.cloud.edgecontainer.v1.EdgeContainer';

test('grpcurl finds the API by reflection, and creates and reads a cluster', async () => {
  const { host } = new URL((await slipwayServe(['--memory'])).url);
  const { exec } = realClients();
  const call = async (method: string, request: object) =>
    JSON.parse(await exec('grpcurl', '-plaintext', '-d', JSON.stringify(request), host, method));
  const name = `${PARENT}/clusters/depot`;

  expect((await exec('grpcurl', '-plaintext', host, 'list')).split('\n')).toContain(EDGE);
  const operation = await call(`${EDGE}/CreateCluster`, { parent: PARENT, clusterId: 'depot', cluster: clusterBody() });
  expect(operation).toMatchObject({ done: true, metadata: { verb: 'create' }, response: { name } });
  expect(await call('google.longrunning.Operations/GetOperation', { name: operation.name })).toEqual(operation);
  expect(await call(`${EDGE}/GetCluster`, { name })).toMatchObject({ ...clusterBody(), name, status: 'RUNNING' });
  await expect(call(`${EDGE}/GetCluster`, { name: `${name}2` })).rejects.toThrow('Code: NotFound');
});
