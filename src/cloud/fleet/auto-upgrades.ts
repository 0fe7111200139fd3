import type { Context } from '../kernel/context.ts';
import { type Operation, operationKey, operations } from '../kernel/operations/operation.ts';
import { type Collection, defineCollection } from '../kernel/store/collection.ts';
import { isAllowed, type MaintenanceSchedule, nextAllowed } from './maintenance.ts';

/** How long a cluster is left alone after its settings change, or after an automatic upgrade of it fails. */
const GRACE_MS = 86_400_000;

/** The next piece of automatic work on a cluster. */
export interface PendingUpgrade {
  schedule: MaintenanceSchedule;
  start(): Operation;
}

export interface AutoUpgradeDriver {
  /** What could be done next, each with the times allowed for it. Empty if the cluster is up to date or gone. */
  pending(cloud: Context, cluster: string): PendingUpgrade[];
  /** The unfinished operations that an upgrade must wait for. */
  running(cloud: Context, cluster: string): Operation[];
}

/** Books a cluster's next automatic upgrade, if it needs one: at the first allowed time, or the first after a day. */
export type BookUpgrade = (cloud: Context, cluster: string, when: 'now' | 'after-grace') => void;

interface Booking {
  at: number;
  /** The key of the upgrade that was last started. */
  started?: string | undefined;
}

/** A cluster is looked at only when something can have changed, so idle time costs nothing. The id is stored. */
export function defineAutoUpgrades(id: string, driver: AutoUpgradeDriver): BookUpgrade {
  function book(cloud: Context, cluster: string, from: number): void {
    const times = driver.pending(cloud, cluster).flatMap(({ schedule }) => nextAllowed(schedule, from)?.start ?? []);
    // Work in hand may change what is needed.
    if (driver.running(cloud, cluster).length) times.push(from);
    if (times.length) cloud.store.put(bookings, cluster, { at: Math.min(...times) });
    else cloud.store.delete(bookings, cluster);
  }

  /** Just after the operation's next step, which may be its last. */
  const lookAgainAt = (cloud: Context, { dueAt, endTime }: Operation): number =>
    (endTime ?? dueAt ?? cloud.now + GRACE_MS) + 1000;

  const bookings: Collection<Booking> = defineCollection<Booking>({
    id,
    noun: 'automatic upgrade',
    dueAt: ({ at }) => at,
    onDue(cloud, { started }, cluster) {
      const [running] = driver.running(cloud, cluster);
      if (running) return cloud.store.put(bookings, cluster, { at: lookAgainAt(cloud, running), started });
      const last = started ? cloud.store.get(operations, started) : undefined;
      if (last?.error && !last.details.paused) return book(cloud, cluster, cloud.now + GRACE_MS);
      const due = driver.pending(cloud, cluster).find(({ schedule }) => isAllowed(schedule, cloud.now));
      if (!due) return book(cloud, cluster, cloud.now);
      const operation = due.start();
      cloud.store.put(bookings, cluster, {
        at: lookAgainAt(cloud, operation),
        started: operationKey(operation.service, operation.name),
      });
    },
    onFault: (cloud, _, __, cluster) => cloud.store.put(bookings, cluster, { at: cloud.now + GRACE_MS }),
  });

  return (cloud, cluster, when) => {
    const booked = cloud.store.get(bookings, cluster)?.at ?? Number.POSITIVE_INFINITY;
    // A change of settings never puts off an upgrade that was already booked, unless the new policy does.
    book(cloud, cluster, when === 'now' ? cloud.now : Math.min(Math.max(booked, cloud.now), cloud.now + GRACE_MS));
  };
}
