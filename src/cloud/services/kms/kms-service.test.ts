import { expect, test } from 'vitest';
import { expectRefusal, scratchFolder, testCloud } from '../../../../test/support/test-cloud.ts';
import type { CryptoKey } from '../../../api/generated/cloudkms.v1.ts';
import { defineCollection, keyOf } from '../../kernel/store/collection.ts';
import { cryptoKeys, keyAvailability } from './key-availability.ts';

const KMS = 'cloudkms.v1/KeyManagementService';
const DAY = 86_400;
const LOCATION = 'projects/demo-project/locations/us-central1';
const RING = `${LOCATION}/keyRings/ring`;
const KEY = `${RING}/cryptoKeys/disks`;
const version = (id: number) => `${KEY}/cryptoKeyVersions/${id}`;

async function withRing(data?: string) {
  const cloud = testCloud({ pace: 'manual', data });
  await cloud.call(`${KMS}.CreateKeyRing`, { parent: LOCATION, keyRingId: 'ring' });
  return {
    ...cloud,
    createKey: (settings: CryptoKey = {}, skipInitialVersionCreation = false) =>
      cloud.call(`${KMS}.CreateCryptoKey`, {
        parent: RING,
        cryptoKeyId: 'disks',
        cryptoKey: { purpose: 'ENCRYPT_DECRYPT', ...settings },
        skipInitialVersionCreation,
      }),
    updateKey: (updateMask: string, settings: CryptoKey = {}) =>
      cloud.call(`${KMS}.UpdateCryptoKey`, { cryptoKey: { name: KEY, ...settings }, updateMask }),
    setState: (id: number, state: 'ENABLED' | 'DISABLED' | 'DESTROYED') =>
      cloud.call(`${KMS}.UpdateCryptoKeyVersion`, {
        cryptoKeyVersion: { name: version(id), state },
        updateMask: 'state',
      }),
    primary: async () => (await cloud.call(`${KMS}.GetCryptoKey`, { name: KEY })).primary,
  };
}

test('a key ring needs a free, well-formed id and a location that is not a zone', async () => {
  const cloud = await withRing();
  const create = (parent: string, keyRingId: string) => cloud.call(`${KMS}.CreateKeyRing`, { parent, keyRingId });
  await expectRefusal(create('projects/123456789012/locations/us-central1', 'ring'), 'ALREADY_EXISTS', RING);
  await expectRefusal(create(LOCATION, 'a/b'), 'INVALID_ARGUMENT', 'keyRingId');
  await expectRefusal(create(`${LOCATION}-a`, 'ring'), 'NOT_FOUND', 'us-central1-a');
  await create(LOCATION, 'Second_ring');
  const page = await cloud.call(`${KMS}.ListKeyRings`, { parent: LOCATION, pageSize: 1 });
  expect(page).toMatchObject({ keyRings: [{}], totalSize: 2, nextPageToken: expect.any(String) });
  const { locations } = await cloud.call('cloudkms.v1/Locations.ListLocations', { name: 'projects/demo-project' });
  expect(locations?.map(({ locationId }) => locationId)).toEqual(expect.arrayContaining(['global', 'us', 'us-west1']));
});

test('a symmetric key gets defaults and an enabled primary version', async () => {
  const cloud = await withRing();
  expect(await cloud.createKey()).toEqual({
    name: KEY,
    purpose: 'ENCRYPT_DECRYPT',
    createTime: expect.any(String),
    destroyScheduledDuration: '2592000s',
    versionTemplate: { protectionLevel: 'SOFTWARE', algorithm: 'GOOGLE_SYMMETRIC_ENCRYPTION' },
    primary: expect.objectContaining({ name: version(1), state: 'ENABLED', protectionLevel: 'SOFTWARE' }),
  });
  await expectRefusal(cloud.call(`${KMS}.Encrypt`, { name: KEY }), 'UNIMPLEMENTED');
});

test('a signing key has a version but no primary', async () => {
  const cloud = await withRing();
  await cloud.createKey({ purpose: 'ASYMMETRIC_SIGN', versionTemplate: { algorithm: 'EC_SIGN_P256_SHA256' } });
  expect(await cloud.primary()).toBeUndefined();
  expect(await cloud.call(`${KMS}.ListCryptoKeyVersions`, { parent: KEY })).toMatchObject({ totalSize: 1 });
  const promote = cloud.call(`${KMS}.UpdateCryptoKeyPrimaryVersion`, { name: KEY, cryptoKeyVersionId: '1' });
  await expectRefusal(promote, 'FAILED_PRECONDITION', 'ENCRYPT_DECRYPT');
});

test.each<[CryptoKey, string]>([
  [{ purpose: undefined }, 'purpose'],
  [{ purpose: 'MAC' }, 'algorithm: is required'],
  [{ versionTemplate: { algorithm: 'HMAC_SHA256' } }, 'does not suit'],
  [{ rotationPeriod: '86399s' }, 'rotationPeriod'],
  [{ purpose: 'MAC', versionTemplate: { algorithm: 'HMAC_SHA256' }, rotationPeriod: '86400s' }, 'rotate'],
  [{ destroyScheduledDuration: '60s' }, 'destroyScheduledDuration'],
  [{ importOnly: true }, 'skipInitialVersionCreation'],
  [{ labels: { Team: 'a' } }, 'labels'],
])('the key %j is refused', async (settings, problem) => {
  const cloud = await withRing();
  await expectRefusal(cloud.createKey(settings), 'INVALID_ARGUMENT', problem);
  await expectRefusal(cloud.primary(), 'NOT_FOUND', `CryptoKey ${KEY} not found.`);
});

test('an update needs a mask, and leaves what is immutable alone', async () => {
  const cloud = await withRing();
  await cloud.createKey();
  expect(await cloud.updateKey('labels', { labels: { a: 'b' } })).toMatchObject({ labels: { a: 'b' }, primary: {} });
  await expectRefusal(cloud.updateKey(''), 'INVALID_ARGUMENT', 'updateMask');
  const toHsm = cloud.updateKey('versionTemplate', { versionTemplate: { protectionLevel: 'HSM' } });
  await expectRefusal(toHsm, 'INVALID_ARGUMENT', 'protectionLevel');
});

test('a version is destroyed when its time comes, and can be restored until then', async () => {
  const cloud = await withRing();
  await cloud.createKey({ destroyScheduledDuration: `${DAY}s` });
  const destroy = () => cloud.call(`${KMS}.DestroyCryptoKeyVersion`, { name: version(1) });
  const restore = () => cloud.call(`${KMS}.RestoreCryptoKeyVersion`, { name: version(1) });
  await expectRefusal(restore(), 'FAILED_PRECONDITION');
  await expectRefusal(cloud.setState(1, 'DESTROYED'), 'INVALID_ARGUMENT', 'state');
  await destroy();
  await expectRefusal(cloud.setState(1, 'ENABLED'), 'FAILED_PRECONDITION', 'DESTROY_SCHEDULED');
  await cloud.advance(DAY - 1);
  expect(await restore()).not.toHaveProperty('destroyTime');
  await cloud.advance(DAY);
  expect(await cloud.primary()).toMatchObject({ state: 'DISABLED' });
  const { destroyTime } = await destroy();
  await cloud.advance(2 * DAY);
  expect(await cloud.primary()).toMatchObject({ state: 'DESTROYED', destroyEventTime: destroyTime });
  await expectRefusal(restore(), 'FAILED_PRECONDITION', 'DESTROYED');
});

test('a key rotates once a period, across a restart, until its schedule is cleared', async () => {
  const data = scratchFolder();
  const before = await withRing(data);
  const { createTime } = await before.createKey({ rotationPeriod: `${30 * DAY}s` });
  await before.close();
  const cloud = testCloud({ pace: 'manual', data });
  await cloud.advance(100 * DAY);
  const { primary } = await cloud.call(`${KMS}.GetCryptoKey`, { name: KEY });
  expect(primary?.name).toBe(version(4));
  expect(Date.parse(primary!.createTime!) - Date.parse(createTime!)).toBe(90 * DAY * 1000);
  await cloud.call(`${KMS}.UpdateCryptoKey`, {
    cryptoKey: { name: KEY },
    updateMask: 'rotationPeriod,nextRotationTime',
  });
  await cloud.advance(100 * DAY);
  expect(await cloud.call(`${KMS}.ListCryptoKeyVersions`, { parent: KEY })).toMatchObject({ totalSize: 4 });
});

test('a rotation time long past makes one version', async () => {
  const cloud = await withRing();
  await cloud.createKey({ rotationPeriod: `${DAY}s`, nextRotationTime: '1970-01-01T00:00:00Z' });
  expect(await cloud.primary()).toMatchObject({ name: version(2) });
});

const watchers = defineCollection<string[]>({
  id: 'test/key-watchers',
  noun: 'watcher',
  uses: () => [keyOf(cryptoKeys, KEY)],
  onUsedChange(cloud, heard, name) {
    const { available, activeVersion } = keyAvailability(cloud, KEY);
    cloud.store.put(watchers, name, [...heard, `${activeVersion.at(-1)} ${available}`]);
  },
});

test("a key's users hear of each change to its primary version", async () => {
  const cloud = await withRing();
  expect(cloud.run((context) => keyAvailability(context, KEY))).toEqual({ available: true, activeVersion: version(1) });
  cloud.run(({ store }) => store.put(watchers, 'cluster', []));
  await cloud.createKey({ rotationPeriod: `${DAY}s` });
  await cloud.setState(1, 'DISABLED');
  await cloud.call(`${KMS}.CreateCryptoKeyVersion`, { parent: KEY });
  const promote = (cryptoKeyVersionId: string) =>
    cloud.call(`${KMS}.UpdateCryptoKeyPrimaryVersion`, { name: KEY, cryptoKeyVersionId });
  await promote('2');
  await expectRefusal(promote('1'), 'FAILED_PRECONDITION', 'DISABLED');
  await cloud.call(`${KMS}.DestroyCryptoKeyVersion`, { name: version(2) });
  await cloud.advance(DAY);
  expect(cloud.run(({ store }) => store.get(watchers, 'cluster'))).toEqual([
    '1 true',
    '1 false',
    '2 true',
    '2 false',
    '3 true',
  ]);
});
