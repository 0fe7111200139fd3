import { readFile } from 'node:fs/promises';
import type { Clock, Fault as ApiFault } from '../api/generated/slipway.v1.ts';
import { durationSeconds } from '../api/time.ts';
import type { Transport } from '../api/transport.ts';
import { printKubeconfig } from './print-kubeconfig.ts';
import { type FileKind, saveFile } from './save-file.ts';
import { secondsIn } from './seconds-in.ts';

export interface ClockReading {
  /** RFC 3339, in UTC. */
  time: string;
  pace: string;
  unfinishedOperations: number;
}

export interface FaultSettings {
  kind: 'error' | 'delay' | 'operation' | 'machine' | 'stockout' | 'disconnect' | 'key';
  /** For `error`, `delay` and `operation`, a method such as `CreateCluster` or `*`. For the rest, a name. */
  target: string;
  /** Where to look for a short name. */
  project?: string;
  /** A status code such as `UNAVAILABLE`. */
  code?: string;
  message?: string;
  /** Such as `250ms`. */
  delay?: string;
  /** How many calls to act on. By default it goes on until it is cleared. */
  count?: number;
  /** The share of calls to act on, such as 0.2. The same seed picks the same calls. */
  rate?: number;
  seed?: number;
  /** The call takes effect, and then fails. */
  afterEffect?: boolean;
}

export interface Fault extends FaultSettings {
  id: string;
  /** How many calls have matched it, and how many of those it has acted on. */
  matched: number;
  fired: number;
}

export interface Release {
  product: 'edge' | 'gke';
  version: string;
  /** REGULAR by default. */
  channel?: string;
}

/** What can be done to a Slipway cloud and not to Google's. */
export interface Controls {
  readClock(this: void): Promise<ClockReading>;
  /** By a duration such as `7d` or `1h30m`, running all that falls due on the way. */
  advanceClock(this: void, duration: string): Promise<ClockReading>;
  /** Moves a channel to a version. Its clusters upgrade as the clock and their maintenance policies allow. */
  publishRelease(this: void, release: Release): Promise<{ clustersBehind: number }>;
  addFault(this: void, fault: FaultSettings): Promise<Fault>;
  listFaults(this: void): Promise<Fault[]>;
  /** Those with these ids, or all. Gives the faults that it cleared. */
  clearFaults(this: void, ids?: string[]): Promise<Fault[]>;
  /** An administrator's kubeconfig, as JSON, for a cluster with real Kubernetes. Its short name will do where it is unique. */
  kubeconfig(this: void, cluster: string, project?: string): Promise<string>;
  saveSnapshot(this: void, file: string): Promise<void>;
  /** Replaces the whole cloud, or changes nothing. */
  loadSnapshot(this: void, file: string): Promise<ClockReading>;
  /** Empties the cloud. Only its configuration stays. */
  reset(this: void): Promise<ClockReading>;
}

const toDuration = (text: string): string => `${secondsIn(text).toFixed(3)}s`;

const toReading = ({ time = '', pace = '', unfinishedOperations = 0 }: Clock): ClockReading => ({
  time,
  pace,
  unfinishedOperations,
});

function toFault({ kind = 'ERROR', matched = 0, fired = 0, delay, ...rest }: ApiFault): Fault {
  return {
    ...rest,
    kind: kind.toLowerCase(),
    matched,
    fired,
    ...(delay && { delay: `${durationSeconds(delay)}s` }),
  } as Fault;
}

const SNAPSHOT: FileKind = {
  noun: 'snapshot',
  recognises(content) {
    const { constants, gunzipSync } = process.getBuiltinModule('node:zlib');
    try {
      const start = gunzipSync(content.subarray(0, 1024), { finishFlush: constants.Z_SYNC_FLUSH });
      return start.toString('latin1').startsWith('SQLite format 3');
    } catch {
      return false;
    }
  },
};

/** `project` is where short names are looked for, unless a fault says otherwise. */
export function controlsOf(transport: Transport, project?: string): Controls {
  return {
    readClock: async () => toReading(await transport.call('slipway.v1/Admin.ReadClock', {})),
    advanceClock: async (duration) =>
      toReading(await transport.call('slipway.v1/Admin.AdvanceClock', { duration: toDuration(duration) })),
    async publishRelease(release) {
      const { clustersBehind = 0 } = await transport.call('slipway.v1/Admin.PublishRelease', release);
      return { clustersBehind };
    },
    async addFault({ kind, delay, ...settings }) {
      if (settings.count === 0) throw new Error('count: must be at least 1');
      const named = ['error', 'delay', 'operation'].includes(kind) ? {} : { project };
      const fault = {
        ...named,
        ...settings,
        kind: kind.toUpperCase() as ApiFault['kind'],
        delay: delay && toDuration(delay),
      };
      return toFault(await transport.call('slipway.v1/Admin.AddFault', fault));
    },
    listFaults: async () => (await transport.call('slipway.v1/Admin.ListFaults', {})).faults?.map(toFault) ?? [],
    async clearFaults(ids) {
      // To the API, no ids means all.
      if (ids?.length === 0) return [];
      return (await transport.call('slipway.v1/Admin.ClearFaults', { ids })).faults?.map(toFault) ?? [];
    },
    kubeconfig: async (name, owner) =>
      printKubeconfig(await transport.call('slipway.v1/Admin.GenerateClusterCredentials', { name, project: owner })),
    async saveSnapshot(file) {
      const { data = '' } = await transport.call('slipway.v1/Admin.SaveSnapshot', {});
      saveFile(file, Buffer.from(data, 'base64'), SNAPSHOT);
    },
    loadSnapshot: async (file) =>
      toReading(await transport.call('slipway.v1/Admin.LoadSnapshot', { data: await readFile(file, 'base64') })),
    reset: async () => toReading(await transport.call('slipway.v1/Admin.Reset', {})),
  };
}
