import { ApiError } from '../../api/api-error.ts';
import { sameJson } from '../../api/json.ts';
import { type Transport, toTransport } from '../../api/transport.ts';
import { buildWorld, type WorldConfig } from '../world/world.ts';
import { type ClockMark, type Pace, startClock } from './clock.ts';
import type { Context } from './context.ts';
import { dispatcher } from './dispatch.ts';
import { projectDirectory } from './projects.ts';
import { startScheduler } from './scheduler.ts';
import type { CloudAccess } from './service.ts';
import { type ServiceCatalog, storedHosts } from './service-catalog.ts';
import { defineCollection } from './store/collection.ts';
import type { Database } from './store/database.ts';
import { groupCommit } from './store/group-commit.ts';
import type { Change } from './store/store.ts';

export interface CloudOptions {
  /** The data folder. Without one the cloud lives in memory. */
  data?: string;
  pace?: Pace;
  /** Replaces parts of the built-in world, and is stored. Without it, the one last stored holds. */
  config?: WorldConfig;
  /** False uses `config` for this run alone. */
  keepConfig?: boolean;
  /** Hears of faults in Slipway itself. */
  onFault?: (fault: unknown) => void;
}

export interface Cloud extends Transport, CloudAccess {
  /** A reply to a Get or a List holds for as long as this stays equal. It is NaN, equal to nothing, while writes await their commit. */
  revision(): number;
  close(): Promise<void>;
}

const clockMarks = defineCollection<ClockMark>({ id: 'kernel/clock', noun: 'clock' });
const worldConfigs = defineCollection<WorldConfig>({ id: 'kernel/world', noun: 'world' });

/** Joins the services, the clock and the change feed around the store. The code of its `storedHosts` must be loaded. */
export function startKernel(
  database: Database,
  services: ServiceCatalog,
  { pace = 'instant', config, keepConfig = true, onFault = () => {} }: CloudOptions,
): Cloud {
  const listeners = new Set<(changes: Change[]) => void>();
  let revision = 0;
  let closed = false;
  let hostsStored = 0;

  const commits = groupCommit(database, {
    beforeCommit(store) {
      store.put(clockMarks, '', clock.mark());
      const hosts = services.loadedHosts();
      if (hosts.length !== hostsStored) store.put(storedHosts, '', hosts);
    },
    afterCommit(changes) {
      revision++;
      hostsStored = services.loadedHosts().length;
      for (const listener of listeners) {
        try {
          listener(changes);
        } catch (fault) {
          onFault(fault);
        }
      }
    },
    afterFailure: (failure) => scheduler.retryAfter(failure),
  });
  const [mark, storedConfig] = commits.run(
    (store) => [store.get(clockMarks, ''), store.get(worldConfigs, '')] as const,
  );
  const clock = startClock(pace, mark);
  const world = buildWorld(config ?? storedConfig ?? {});
  const projectsIn = projectDirectory(world);

  function runAt<T>(now: number, work: (cloud: Context) => T): T {
    return commits.run((store) => {
      const result = work({ store, now, pace, world, projects: projectsIn(store) });
      store.flush();
      scheduler.expect(store.earliestDue);
      return result;
    });
  }
  const scheduler = startScheduler(clock, runAt, onFault);
  const saveClock = (): void => commits.run((store) => store.put(clockMarks, '', clock.mark()));

  const access: CloudAccess = {
    run(work) {
      if (closed) throw new ApiError('UNAVAILABLE', 'The cloud has been closed');
      scheduler.catchUp();
      return runAt(clock.now(), work);
    },
    onChange(listener) {
      listeners.add(listener);
      return () => listeners.delete(listener);
    },
    advanceClock(ms) {
      clock.advance(ms);
      saveClock();
      scheduler.catchUp();
    },
  };

  if (config && !sameJson(config, storedConfig)) {
    runAt(clock.now(), (cloud) => {
      for (const service of services.loaded()) service.checkWorld?.(cloud);
      if (keepConfig) cloud.store.put(worldConfigs, '', config);
    });
  }
  scheduler.catchUp();

  const dispatch = dispatcher(services, access);
  const transport = toTransport(async (method, request) => {
    try {
      const serve = dispatch(method, request);
      // Nothing may come between the handler and `committed`: a batch that failed meanwhile would go unnoticed.
      return (serve instanceof Promise ? await serve : serve)();
    } catch (thrown) {
      const error = ApiError.from(thrown);
      if (error.code === 'INTERNAL' && error.cause) onFault(error.cause);
      throw error;
    } finally {
      // Not even a read or a refusal leaves before the writes that it saw are safe.
      await commits.committed();
    }
  });

  return {
    ...transport,
    ...access,
    revision() {
      scheduler.catchUp();
      return commits.committed() ? Number.NaN : revision;
    },
    async close() {
      if (closed) return;
      closed = true;
      scheduler.stop();
      try {
        if (typeof pace === 'number') saveClock();
        await commits.committed();
      } finally {
        database.close();
      }
    },
  };
}
