import { ApiError } from '../api/api-error.ts';
import type { Transport } from '../api/transport.ts';
import type { Cloud } from './kernel/start-kernel.ts';
import { runSurvey, type Wanted } from './kernel/survey.ts';
import { openCloud } from './open-cloud.ts';
import { loadBareMetal } from './services/bare-metal/load-bare-metal.ts';
import { loadCompute } from './services/compute/load-compute.ts';
import { loadEdge } from './services/edge/load-edge.ts';
import { loadGke } from './services/gke/load-gke.ts';
import { loadServiceAccounts } from './services/iam/load-service-accounts.ts';
import { loadKms } from './services/kms/load-kms.ts';
import { loadProjects } from './services/projects/load-projects.ts';

/** Each comes before those that it stands on. */
const LOADERS = [loadEdge, loadBareMetal, loadGke, loadCompute, loadKms, loadServiceAccounts, loadProjects];

export interface Copy {
  cloud: Cloud;
  /** Where it falls short of the original. */
  unseen: string[];
}

/** A cloud in memory that holds these resources of another, and what constrains them. The other is only read. */
export async function copyCloud(source: Transport, resources: Wanted[]): Promise<Copy> {
  const { world, numbers, steps, unseen } = await runSurvey(source, resources, LOADERS);
  const cloud = await openCloud({ config: world, projectNumbers: numbers });
  await cloud.services();
  for (const [name, work] of steps) {
    try {
      cloud.run(work);
    } catch (error) {
      unseen.add(`${name}, which could not be copied: ${ApiError.from(error).message}`);
    }
  }
  return { cloud, unseen: [...unseen].sort() };
}
