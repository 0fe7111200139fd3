import { describe, expect, test } from 'vitest';
import {
  CURRENT,
  gkeCloud,
  gkeCluster,
  NEWER_MINOR,
  OLDER_MINOR,
  OLDER_PATCH,
  PARENT,
} from '../../../../test/support/gke-fixtures.ts';
import { expectRefusal } from '../../../../test/support/test-cloud.ts';

const on = (channel, initialClusterVersion?) => ({ releaseChannel: { channel }, initialClusterVersion });
const UNMANAGED = { management: { autoUpgrade: false } };

describe('a new control plane', () => {
  test.each([
    [{}, 'REGULAR', CURRENT],
    [{ initialClusterVersion: '-' }, 'REGULAR', CURRENT],
    [{ initialClusterVersion: '1.34' }, 'STABLE', OLDER_MINOR],
    [{ initialClusterVersion: '1.35.7' }, 'REGULAR', CURRENT],
    [{ initialClusterVersion: 'latest' }, 'RAPID', '1.36.4-gke.1082000'],
    [on('STABLE'), 'STABLE', OLDER_PATCH],
    [on('STABLE', CURRENT), 'STABLE', CURRENT],
    [on('REGULAR', 'latest'), 'REGULAR', NEWER_MINOR],
    [on('UNSPECIFIED', '1.35'), undefined, CURRENT],
  ])('given %j is on %s at %s', async (given, channel, version) => {
    const cluster = await (await gkeCluster(given)).get();
    expect([cluster.releaseChannel.channel, cluster.currentMasterVersion, cluster.initialClusterVersion]).toEqual([
      channel,
      version,
      version,
    ]);
  });

  test.each([
    [{ initialClusterVersion: '1.3' }, 'No valid versions with the prefix "1.3"'],
    [{ initialClusterVersion: '1.35.1-gke.1' }, 'Master version "1.35.1-gke.1" is unsupported'],
    [on('STABLE', NEWER_MINOR), 'Master version must be one of "STABLE" channel supported versions'],
  ])('given %j is refused', (given, message) => expectRefusal(gkeCloud().create(given), 'INVALID_ARGUMENT', message));

  test('comes from the configured catalogue, compared by number', async () => {
    const regular = { versions: ['1.40.9-gke.1', '1.40.10-gke.1'], defaultVersion: '1.40.9-gke.1' };
    const gke = await gkeCluster({ initialClusterVersion: '1.40' }, { config: { gke: { regular } } });
    expect((await gke.get()).currentMasterVersion).toBe('1.40.10-gke.1');
    const { channels } = await gke.gke('GetServerConfig', { name: PARENT });
    expect(channels.find(({ channel }) => channel === 'REGULAR').validVersions).toEqual(regular.versions.toReversed());
  });
});

describe('a control plane', () => {
  test('moves up one minor version at a time, and back only by a patch', async () => {
    const gke = await gkeCluster(on('REGULAR', OLDER_MINOR));
    const move = (masterVersion) => gke.onCluster('UpdateMaster', { masterVersion });
    await expectRefusal(move(NEWER_MINOR), 'INVALID_ARGUMENT', 'more than a minor version at a time');
    expect(await move(CURRENT)).toMatchObject({ operationType: 'UPGRADE_MASTER' });
    await move(OLDER_PATCH);
    await expectRefusal(
      move(OLDER_MINOR),
      'INVALID_ARGUMENT',
      'specified version is not newer than the current version',
    );
    expect(await gke.get()).toMatchObject({ currentMasterVersion: OLDER_PATCH, currentNodeVersion: OLDER_MINOR });
    const { upgradeDetails, patchTargetVersion } = await gke.onCluster('FetchClusterUpgradeInfo');
    expect(upgradeDetails).toContainEqual(
      expect.objectContaining({ initialVersion: OLDER_MINOR, targetVersion: CURRENT, state: 'SUCCEEDED' }),
    );
    expect(patchTargetVersion).toBe(CURRENT);
  });

  test('can go back a minor version during the soak of a two-step upgrade', async () => {
    const gke = await gkeCluster({ rollbackSafeUpgrade: { controlPlaneSoakDuration: '21600s' } });
    await gke.update({ desiredMasterVersion: NEWER_MINOR });
    expect(await gke.get()).toMatchObject({ currentMasterVersion: NEWER_MINOR, currentEmulatedVersion: '1.35' });
    await expectRefusal(gke.update({ desiredNodeVersion: NEWER_MINOR }), 'INVALID_ARGUMENT', 'greater minor version');
    await gke.update({ desiredMasterVersion: CURRENT });
    expect((await gke.get()).currentEmulatedVersion).toBeUndefined();
  });

  test.each([
    ['is completed', (gke) => gke.onCluster('CompleteControlPlaneUpgrade')],
    ['runs out', (gke) => gke.advance(7 * 3600)],
  ])('cannot once the soak %s', async (_how, end) => {
    const gke = await gkeCluster({ rollbackSafeUpgrade: { controlPlaneSoakDuration: '21600s' } });
    await gke.update({ desiredMasterVersion: NEWER_MINOR });
    await end(gke);
    await expectRefusal(gke.update({ desiredMasterVersion: CURRENT }), 'INVALID_ARGUMENT', 'not newer');
  });

  test('joins only a channel that has its minor version, and its pools then upgrade themselves', async () => {
    const gke = await gkeCluster(on('UNSPECIFIED', NEWER_MINOR));
    await gke.addPool(UNMANAGED);
    await expectRefusal(
      gke.update({ desiredReleaseChannel: { channel: 'STABLE' } }),
      'INVALID_ARGUMENT',
      '"STABLE" channel',
    );
    await gke.update({ desiredReleaseChannel: { channel: 'RAPID' } });
    expect((await gke.pool()).management).toEqual({ autoUpgrade: true, autoRepair: true });
  });
});

describe('a pool', () => {
  test('is never a minor version above its control plane, nor over two below', async () => {
    const gke = await gkeCluster(on('UNSPECIFIED', CURRENT));
    await expectRefusal(
      gke.addPool({ version: NEWER_MINOR }),
      'INVALID_ARGUMENT',
      'must not have a greater minor version than master version',
    );
    await expectRefusal(
      gke.addPool({ version: '1.33' }),
      'INVALID_ARGUMENT',
      'must be within one minor version of master version',
    );
    await expectRefusal(
      gke.addPool({ version: '1.32', ...UNMANAGED }),
      'INVALID_ARGUMENT',
      'within two minor versions',
    );
    await gke.addPool({ version: '1.33', ...UNMANAGED });
    await expectRefusal(
      gke.update({ desiredMasterVersion: NEWER_MINOR }),
      'INVALID_ARGUMENT',
      'within two minor versions',
    );
  });

  test('may have a higher patch than its control plane, and may go back', async () => {
    const gke = await gkeCluster(on('REGULAR', OLDER_PATCH));
    await gke.addPool({ version: CURRENT, initialNodeCount: 1 });
    await gke.updatePool({ nodeVersion: '1.34' });
    expect(gke.nodes()).toMatchObject([{ version: OLDER_MINOR }]);
    expect((await gke.onPool('FetchNodePoolUpgradeInfo')).minorTargetVersion).toBe(OLDER_PATCH);
    await gke.updatePool({ nodeVersion: '-' });
    expect((await gke.pool()).version).toBe(OLDER_PATCH);
  });
});
