import { ApiError, type Status } from '../../../api/api-error.ts';
import type { ValidationCheck } from '../../../api/generated/gkeonprem.v1.ts';
import { withinProject } from '../../../api/resource-name.ts';
import { callMethod } from '../../../api/transport.ts';
import type { OperationShape } from './operation-shape.ts';

interface LongRunningOperation {
  name?: string;
  done?: boolean;
  error?: Status;
  metadata?: { target?: string; verb?: string; statusMessage?: string; statusReason?: string; warnings?: string[] };
  response?: { validationCheck?: ValidationCheck };
}

/** GKE On-Prem puts its warnings in the resource. */
function warningsOf({ validationCheck }: NonNullable<LongRunningOperation['response']>): string[] | undefined {
  const warnings = validationCheck?.status?.result?.filter(({ state }) => state === 'STATE_WARNING');
  return warnings?.map(({ reason, description }) => reason ?? description ?? '');
}

export const longRunning: OperationShape = {
  matches: (message) => message.startsWith('google.longrunning.'),
  read: ({ name = '', done = false, error, metadata, response = {} }: LongRunningOperation) => ({
    name,
    done,
    error: error && ApiError.fromStatus(error),
    activity: metadata?.statusMessage ?? (metadata?.verb && `${metadata.verb} in progress`),
    warnings: metadata?.warnings ?? warningsOf(response),
  }),
  fetch: (transport, api, name) => callMethod(transport, `${api}/Operations.GetOperation`, { name }),
  scopeOf: ({ identity }) => `projects/${identity.project}/locations/${identity.location}`,
  async listUnfinished(transport, method, name) {
    const unfinished = new Map<string, string>();
    let pageToken: unknown;
    do {
      const page = await callMethod(transport, method, { name, filter: 'done=false', pageSize: 1000, pageToken });
      for (const operation of (page.operations ?? []) as LongRunningOperation[]) {
        const { target, statusReason } = operation.metadata ?? {};
        // An upgrade that waits for its next window may do so for days, and the cluster is usable meanwhile.
        if (target && !operation.done && statusReason !== 'UPGRADE_PAUSED')
          unfinished.set(withinProject(target), operation.name!);
      }
      pageToken = page.nextPageToken;
    } while (pageToken);
    return unfinished;
  },
};
