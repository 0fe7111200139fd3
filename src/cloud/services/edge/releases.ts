import { invalidField } from '../../../api/api-error.ts';
import type { ServerConfig } from '../../../api/generated/edgecontainer.v1.ts';
import { compareVersions, newestFirst } from '../../fleet/versions.ts';
import type { Context } from '../../kernel/context.ts';
import { defineCollection } from '../../kernel/store/collection.ts';

/** The versions that have been published to the REGULAR channel, newest first. */
const releases = defineCollection<string[]>({ id: 'edge/releases', noun: 'release' });

const published = (cloud: Context): string[] => cloud.store.get(releases, '') ?? [];

const offeredVersions = (cloud: Context): string[] => newestFirst([...cloud.world.edge.versions, ...published(cloud)]);

/** What a cluster gets if it names no version, and what the REGULAR channel brings its clusters up to. */
export function defaultVersion(cloud: Context): string {
  const [newest, second] = offeredVersions(cloud);
  return published(cloud)[0] ?? cloud.world.edge.defaultVersion ?? second ?? newest!;
}

export function recordRelease(cloud: Context, version: string): void {
  if (!/^\d{1,4}\.\d{1,4}\.\d{1,4}$/.test(version))
    throw invalidField('version', `"${version}" is not a version such as 1.13.0`);
  const current = defaultVersion(cloud);
  if (compareVersions(version, current) < 0)
    throw invalidField('version', `the channel is at ${current}, and never goes back`);
  cloud.store.put(releases, '', newestFirst([version, ...published(cloud)]));
}

export function checkOffered(cloud: Context, version: string | undefined): asserts version is string {
  const offered = offeredVersions(cloud);
  if (version && offered.includes(version)) return;
  throw invalidField(
    'targetVersion',
    `${version ? `"${version}" is not on offer` : 'is required'}; the versions are ${offered.join(', ')}`,
  );
}

export function getServerConfig(cloud: Context): ServerConfig {
  const version = defaultVersion(cloud);
  return {
    channels: { REGULAR: { defaultVersion: version } },
    versions: offeredVersions(cloud).map((name) => ({ name })),
    defaultVersion: version,
  };
}
