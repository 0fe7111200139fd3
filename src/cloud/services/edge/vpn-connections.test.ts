import { expect, test } from 'vitest';
import { edgeCloud, PARENT } from '../../../../test/support/edge-fixtures.ts';
import { expectRefusal } from '../../../../test/support/test-cloud.ts';

function vpnCloud(options) {
  const edge = edgeCloud(options);
  const connect = (vpnConnectionId, settings = {}) =>
    edge.call('edgecontainer.v1/EdgeContainer.CreateVpnConnection', {
      parent: PARENT,
      vpnConnectionId,
      vpnConnection: { cluster: `${PARENT}/clusters/shop`, ...settings },
    });
  const details = async (id) =>
    (await edge.call('edgecontainer.v1/EdgeContainer.GetVpnConnection', { name: `${PARENT}/vpnConnections/${id}` }))
      .details;
  return { ...edge, connect, details };
}

test('a cluster must exist, and can have one connection', async () => {
  const edge = vpnCloud();
  await expectRefusal(edge.connect('first'), 'NOT_FOUND');
  await edge.create();
  await expectRefusal(edge.connect('first', { natGatewayIp: 'fd00::1' }), 'INVALID_ARGUMENT', 'natGatewayIp');
  await edge.connect('first', { cluster: 'projects/123456789012/locations/us-east1/clusters/shop' });
  await expectRefusal(edge.connect('second'), 'FAILED_PRECONDITION', 'first');
  await edge.call('edgecontainer.v1/EdgeContainer.DeleteVpnConnection', { name: `${PARENT}/vpnConnections/first` });
  expect((await edge.connect('second')).done).toBe(true);
});

test("connections come up in time, share the region's router, and fail when their cluster goes", async () => {
  const edge = vpnCloud({ pace: 'manual' });
  await Promise.all([edge.create(), edge.create({}, 'depot')]);
  await edge.connect('a');
  await edge.connect('b', { cluster: 'depot', enableHighAvailability: true });
  expect((await edge.details('a')).state).toBe('STATE_CONNECTING');
  await edge.advance(3600);
  const first = await edge.details('a');
  expect(first).toEqual({
    state: 'STATE_CONNECTED',
    cloudRouter: { name: expect.stringMatching(/^gdce/) },
  });
  expect(await edge.details('b')).toMatchObject({ cloudRouter: first.cloudRouter });
  await edge.delete();
  await edge.advance(3600);
  expect((await edge.details('a')).state).toBe('STATE_ERROR');
});
