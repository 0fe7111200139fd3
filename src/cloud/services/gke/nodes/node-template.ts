import type { NodeConfig, NodePool } from '../../../../api/generated/container.v1beta1.ts';
import { isObject } from '../../../../api/json.ts';
import { digest } from '../../../kernel/ids.ts';
import { compareValues } from '../../../kernel/methods/compare-values.ts';
import type { NodeGroup, NodeTemplate, StoredPool } from '../stored.ts';

/** What GKE changes on nodes where they stand. */
export const IN_PLACE = [
  'labels',
  'taints',
  'tags',
  'resourceManagerTags',
  'consolidationDelay',
  'taintConfig',
] as const satisfies (keyof NodeConfig)[];

const withSortedKeys = (_key: string, value: unknown): unknown =>
  isObject(value) ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => compareValues(a, b))) : value;

export function templateOf(
  { version = '', config = {}, networkConfig = {} }: NodePool,
  rotation: number,
): NodeTemplate {
  const fixed = { ...config };
  for (const field of IN_PLACE) delete fixed[field];
  const network = { ...networkConfig, enablePrivateNodes: networkConfig.enablePrivateNodes ?? false };
  const revision = digest(JSON.stringify([version, fixed, network, rotation], withSortedKeys)).slice(0, 8);
  return { version, config, networkConfig, rotation, revision };
}

/** What the pool's nodes were made from before any unfinished upgrade. */
export const settledTemplate = ({ settings, rotation }: StoredPool): NodeTemplate => templateOf(settings, rotation);

/** What a group makes its next node from. */
export function templateFor(pool: StoredPool, { green }: NodeGroup): NodeTemplate {
  return pool.upgrade && (green || !pool.upgrade.blueGreen) ? pool.upgrade.target : settledTemplate(pool);
}
