import { invalidField } from '../../../api/api-error.ts';
import type { Clock } from '../../../api/generated/slipway.v1.ts';
import { durationSeconds, toTimestamp } from '../../../api/time.ts';
import type { Context } from '../../kernel/context.ts';
import { countUnfinishedOperations } from '../../kernel/operations/operation.ts';
import { defineService, type PreparedHandler, type Service } from '../../kernel/service.ts';
import { generateClusterCredentials } from './cluster-credentials.ts';
import { addFault, clearFaults, listFaults } from './faults.ts';
import { publishRelease } from './publish-release.ts';

const MAX_ADVANCE_YEARS = 10;

function readClock(cloud: Context): Clock {
  return {
    time: toTimestamp(cloud.now),
    pace: String(cloud.pace),
    unfinishedOperations: countUnfinishedOperations(cloud),
  };
}

function withServices<Request, Response>(
  handle: (cloud: Context, request: Request, services: Service[]) => Response,
): PreparedHandler<Request, Response, Service[]> {
  return { prepare: (access) => access.services(), handle };
}

export const adminService = defineService({
  api: 'slipway.v1',
  handlers: {
    'Admin.ReadClock': {
      // Storing the reading means that a restart cannot show an earlier one.
      prepare: async (access) => access.advanceClock(0),
      handle: readClock,
    },
    'Admin.AdvanceClock': {
      async prepare(access, { duration }) {
        const seconds = durationSeconds(duration);
        if (seconds <= 0 || seconds > MAX_ADVANCE_YEARS * 366 * 86_400) {
          throw invalidField(
            'duration',
            `the clock moves only forward, by at most ${MAX_ADVANCE_YEARS} years at a time`,
          );
        }
        access.advanceClock(Math.round(seconds * 1000));
      },
      handle: readClock,
    },
    'Admin.PublishRelease': withServices(publishRelease),
    'Admin.AddFault': withServices(addFault),
    'Admin.ListFaults': (cloud) => ({ faults: listFaults(cloud) }),
    'Admin.ClearFaults': withServices(clearFaults),
    'Admin.GenerateClusterCredentials': generateClusterCredentials,
    'Admin.SaveSnapshot': {
      prepare: (access) => access.saveSnapshot(),
      handle: (_cloud, _request, snapshot: Buffer) => ({ data: snapshot.toString('base64') }),
    },
    'Admin.LoadSnapshot': {
      prepare: (access, { data = '' }) => access.replaceWith(Buffer.from(data, 'base64')),
      handle: readClock,
    },
    'Admin.Reset': { prepare: (access) => access.replaceWith(undefined), handle: readClock },
  },
});
