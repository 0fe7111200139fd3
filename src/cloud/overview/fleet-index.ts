import { setImmediate } from 'node:timers/promises';
import type { Summary } from '../../api/console-views.ts';
import { shortName } from '../../api/resource-name.ts';
import type { Context } from '../kernel/context.ts';
import { CALL_FAULTS, injectedFaults } from '../kernel/faults/fault.ts';
import { compareValues } from '../kernel/methods/compare-values.ts';
import { operations } from '../kernel/operations/operation.ts';
import type { Cloud } from '../kernel/start-kernel.ts';
import { FLEET_KINDS, SOURCES, summarize } from './fleet-sources.ts';

/** How many are summarized before other calls get a turn. */
const SLICE = 200;
/** Past this many unread changes, reading everything again is the cheaper thing to remember. */
const MAX_PENDING = 50_000;

export interface Fleet {
  /** In order of short name. */
  summaries: Summary[];
  /** The stored names of the operations on a resource and its parts. */
  operationsOn(name: string): string[];
}

/** The cluster or group that a stored name, such as a pool's or a node's, lies within. */
function ownerOf(name: string): string | undefined {
  return /projects(\/[^/]+){5}/.exec(name)?.[0].replace('/instanceGroupManagers/', '/instanceGroups/');
}

/** Returns the function that gives the fleet as it is now. It reads again only what the change feed has named. */
export function fleetIndex(cloud: Cloud): () => Promise<Fleet> {
  const byKey = new Map<string, Summary>();
  const owners = new Map<string, string | undefined>();
  const [changed, changedOperations] = [new Set<string | undefined>(), new Set<string>()];
  let summaries: Summary[] = [];
  let allChanged = true;
  let queue: Promise<unknown> = Promise.resolve();

  cloud.onChange((changes) => {
    for (const { collection, name } of changes) {
      if (allChanged) return;
      if (collection === operations.id) changedOperations.add(name);
      else if (collection !== injectedFaults.id) changed.add(ownerOf(name));
      else allChanged = !name.startsWith(CALL_FAULTS);
      allChanged ||= changed.size + changedOperations.size > MAX_PENDING;
    }
  });

  function takeChanged({ store }: Context): string[] {
    if (allChanged) {
      for (const { name } of byKey.values()) changed.add(name);
      for (const kind of FLEET_KINDS) for (const [name] of store.scan(SOURCES[kind].collection, '')) changed.add(name);
      owners.clear();
      for (const [key, { target }] of store.scan(operations, '')) owners.set(key, ownerOf(target));
    }
    for (const key of changedOperations) {
      const operation = store.get(operations, key);
      if (operation) changed.add(owners.set(key, ownerOf(operation.target)).get(key));
      else owners.delete(key);
    }
    const names = [...changed].filter((name) => name !== undefined);
    allChanged = false;
    changed.clear();
    changedOperations.clear();
    return names;
  }

  function update(context: Context, name: string): void {
    for (const kind of FLEET_KINDS) {
      if (name.split('/')[4] !== SOURCES[kind].plural) continue;
      const summary = summarize(context, kind, name);
      if (summary) byKey.set(`${kind} ${name}`, summary);
      else byKey.delete(`${kind} ${name}`);
    }
  }

  async function refresh(): Promise<Fleet> {
    const names = await cloud.read(takeChanged);
    for (let at = 0; at < names.length; at += SLICE) {
      await cloud.read((context) => names.slice(at, at + SLICE).forEach((name) => update(context, name)));
      await setImmediate();
    }
    if (names.length) {
      summaries = Array.from(byKey, ([key, summary]) => ({ order: `${shortName(key)} ${key}`, summary }))
        .sort((a, b) => compareValues(a.order, b.order))
        .map(({ summary }) => summary);
    }
    return { summaries, operationsOn: (name) => [...owners.keys()].filter((key) => owners.get(key) === name) };
  }

  return () => {
    const fleet = queue.then(refresh);
    queue = fleet.catch(() => (allChanged = true));
    return fleet;
  };
}
