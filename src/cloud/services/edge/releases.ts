import { invalidField } from '../../../api/api-error.ts';
import type { ServerConfig } from '../../../api/generated/edgecontainer.v1.ts';
import { newestFirst } from '../../fleet/versions.ts';
import type { Context } from '../../kernel/context.ts';

const offeredVersions = (cloud: Context): string[] => newestFirst(cloud.world.edge.versions);

/** What a cluster gets if it names no version, and what the REGULAR channel brings its clusters up to. */
export function defaultVersion(cloud: Context): string {
  const [newest, second] = offeredVersions(cloud);
  return cloud.world.edge.defaultVersion ?? second ?? newest!;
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
