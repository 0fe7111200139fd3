import { createHash } from 'node:crypto';
import { join, relative } from 'node:path';
import type { JsonObject } from '../api/json.ts';
import { applyAll } from '../connector/engine/apply-all.ts';
import { deleteAll } from '../connector/engine/delete-all.ts';
import type { Linked } from '../connector/engine/desired.ts';
import { getAll, type LiveObject } from '../connector/engine/get-all.ts';
import { type Inventory, openInventory } from '../connector/engine/inventory.ts';
import { planAll, planDeleteAll } from '../connector/engine/plan-all.ts';
import { type ObjectResult, type Progress, type Run, startRun } from '../connector/engine/run.ts';
import type { Loaded } from '../connector/manifests/link-manifests.ts';
import { dataFolder } from './data-folder.ts';
import type { Target } from './open-target.ts';
import type { ManifestOptions } from './read-manifests.ts';

export type { LiveObject, Loaded, ObjectResult, Progress };

export interface ConnectOptions extends ManifestOptions {
  inventory?: string;
  prune?: boolean;
  showSecrets?: boolean;
  /** In seconds. */
  timeout?: number;
  progress?: Progress;
}

/** What manifests and Pulumi programs both come down to. */
export interface Workload extends Pick<Connection, 'outputs'> {
  objects: (Linked & { place: () => string; reword?: (message: string) => string })[];
  inventory: Inventory;
  get(run: Run): Promise<LiveObject[]>;
}

/** What can be done with a set of objects on one target. */
export type Connection = Record<'plan' | 'planDeletion' | 'apply' | 'delete', () => Promise<ObjectResult[]>> & {
  get(): Promise<LiveObject[]>;
  /** A Pulumi program's. */
  outputs?: () => Promise<JsonObject>;
};

/** Standard input has none: it may hold unrelated objects from one run to the next. */
function defaultInventory({ filename, data, stack }: ManifestOptions, target: Target): string | undefined {
  if (filename.includes('-')) return undefined;
  const paths = [...new Set(filename.map((path) => relative('.', path)))].sort();
  const digest = createHash('sha256')
    .update(JSON.stringify([target.name, paths, stack]))
    .digest('hex');
  return join(dataFolder(data), 'inventories', `${digest.slice(0, 16)}.json`);
}

export function inventoryFor(options: ConnectOptions, target: Target): Inventory {
  const file = options.inventory ?? defaultInventory(options, target);
  if (options.prune && !file)
    throw new Error('--prune with standard input needs --inventory, to know what was there before');
  return openInventory(file, target.name);
}

export function connect(objects: Loaded[], target: Target, options: ConnectOptions): Connection {
  return connectWorkload(
    { objects, inventory: inventoryFor(options, target), get: (run) => getAll(objects, run) },
    target,
    options,
  );
}

export function connectWorkload(workload: Workload, target: Target, options: ConnectOptions): Connection {
  const { objects, inventory, outputs } = workload;
  const start = (): Run =>
    startRun({
      transport: target.transport,
      inventory,
      progress: options.progress,
      timeoutMs: (options.timeout ?? Infinity) * 1000,
    });

  function withPlaces(results: ObjectResult[]): ObjectResult[] {
    const byKey = new Map(objects.map((object) => [object.key, object]));
    return results.map((result) => {
      const { place, reword } = byKey.get(result.object) ?? {};
      const worded = reword
        ? { ...result, notes: result.notes?.map(reword), error: result.error && reword(result.error) }
        : result;
      return result.error ? { ...worded, place: place?.() } : worded;
    });
  }

  async function change(act: typeof applyAll): Promise<ObjectResult[]> {
    process.once('exit', inventory.save);
    try {
      return withPlaces(await act(objects, options, start()));
    } finally {
      process.off('exit', inventory.save);
      inventory.save();
    }
  }

  return {
    plan: () => planAll(objects, options, start()).then(withPlaces),
    planDeletion: () => planDeleteAll(objects, options, start()).then(withPlaces),
    apply: () => change(applyAll),
    delete: () => change(deleteAll),
    get: () => workload.get(start()),
    outputs,
  };
}
