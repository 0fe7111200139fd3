import { expect, test } from 'vitest';
import { cryptoKey, keyRing, LOCATION, outcomes, testConnector } from '../../../../test/support/manifests.ts';
import { testCloud } from '../../../../test/support/test-cloud.ts';

const name = `${LOCATION}/keyRings/ring/cryptoKeys/key`;
const withKey = (spec, metadata) => [keyRing('ring'), cryptoKey('key', spec, metadata)];

test('a key encrypts by default, and a label edit does not put off its rotation', async () => {
  const cloud = testCloud();
  const connector = testConnector(cloud);
  const readKey = () => cloud.call('cloudkms.v1/KeyManagementService.GetCryptoKey', { name });
  await connector.apply(withKey({ rotationPeriod: '172800.0s', skipInitialVersionCreation: true }));
  const created = await readKey();
  expect([created.purpose, created.primary]).toEqual(['ENCRYPT_DECRYPT', undefined]);
  await connector.apply(withKey({ rotationPeriod: '172800.0s' }, { labels: { a: 'b' } }));
  expect(await readKey()).toMatchObject({ labels: { a: 'b' }, nextRotationTime: created.nextRotationTime });
  await connector.apply(withKey({ rotationPeriod: '259200s' }));
  expect((await readKey()).rotationPeriod).toBe('259200s');
});

test('with the annotation, deleting a key stops its rotation and destroys every version', async () => {
  const cloud = testCloud();
  const connector = testConnector(cloud);
  const objects = withKey(
    { rotationPeriod: '172800s' },
    { annotations: { 'slipway.dev/destroy-key-versions': 'true' } },
  );
  await connector.apply(objects);
  await cloud.call('cloudkms.v1/KeyManagementService.CreateCryptoKeyVersion', { parent: name, cryptoKeyVersion: {} });
  expect(outcomes(await connector.delete(objects))).toEqual({ key: 'keep', ring: 'keep' });
  expect(connector.writes).toEqual(['UpdateCryptoKey', 'DestroyCryptoKeyVersion', 'DestroyCryptoKeyVersion']);
});
