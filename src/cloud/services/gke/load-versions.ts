import type { ServerConfig } from '../../../api/generated/container.v1beta1.ts';
import { sameJson } from '../../../api/json.ts';
import type { Survey } from '../../kernel/survey.ts';
import type { WorldConfig } from '../../world/world.ts';
import { CHANNELS } from './versions.ts';

function offersIn({ validMasterVersions, defaultClusterVersion, channels = [] }: ServerConfig): WorldConfig['gke'] {
  const offers = channels
    .filter(({ channel, validVersions }) => validVersions && CHANNELS.some((known) => known === channel))
    .map(({ channel, validVersions: versions, defaultVersion, upgradeTargetVersion: upgradeTarget }) => [
      channel!.toLowerCase(),
      { versions, defaultVersion, upgradeTarget },
    ]);
  const noChannel = validMasterVersions && { versions: validMasterVersions, defaultVersion: defaultClusterVersion! };
  return { ...Object.fromEntries(offers), ...(noChannel && { noChannel }) } as WorldConfig['gke'];
}

/** Gives the copy the versions that GKE offers in the first of these locations, as a cloud here has one list for all. */
export async function loadVersions(survey: Survey, locations: string[]): Promise<void> {
  const configs = await Promise.all(
    locations.map((name) =>
      survey.read(`the GKE versions in ${name}`, 'container.v1beta1/ClusterManager.GetServerConfig', { name }),
    ),
  );
  for (const [at, config] of configs.entries()) {
    if (!config) continue;
    survey.world.gke ??= offersIn(config);
    if (!sameJson(survey.world.gke, offersIn(config)))
      survey.unseen(`the GKE versions in ${locations[at]}: they differ from another location's, which were used`);
  }
}
