import type { StatusView } from '../../api/console-views.ts';
import type { Context } from '../kernel/context.ts';
import { countUnfinishedOperations } from '../kernel/operations/operation.ts';
import { listFaults } from '../services/admin/faults.ts';

/** Unlike `ReadClock` this stores nothing, so a page that reads it after each change does not cause the next. */
export function viewStatus(cloud: Context): StatusView {
  const unfinishedOperations = countUnfinishedOperations(cloud);
  return {
    now: cloud.now,
    pace: String(cloud.pace),
    unfinishedOperations,
    nextDue: unfinishedOperations ? cloud.store.nextDue()?.due : undefined,
    faults: listFaults(cloud),
  };
}
