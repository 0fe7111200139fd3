import type { google_longrunning_Operation as LongRunning } from '../../../api/generated/cloudresourcemanager.v3.ts';
import type { ApiId } from '../../../api/transport.ts';
import type { Context } from '../../kernel/context.ts';
import { longRunningOperations } from '../../kernel/operations/long-running.ts';
import { type Operation, requireOperation, startOperation } from '../../kernel/operations/operation.ts';
import { defineAction } from '../../kernel/operations/step.ts';
import type { ProjectRecord } from './project-records.ts';

type Verb = 'Create' | 'Update' | 'Move' | 'Delete' | 'Undelete';

const CREATE_SECONDS = 10;

const becomeReady = defineAction('projects/ready', (_cloud, _args, operation) => {
  operation.details.ready = true;
});

export interface ProjectOperations {
  /** Reports a change that has been made. Only a creation takes any time. */
  report(cloud: Context, verb: Verb, project: ProjectRecord): LongRunning;
  get: (cloud: Context, request: { name?: string }) => LongRunning;
}

/** One version's view of Resource Manager's operations, which both versions share. */
export function projectOperations(
  api: ApiId,
  metadataType: (operation: Operation) => string,
  viewProject: (project: ProjectRecord) => object,
): ProjectOperations {
  const operations = longRunningOperations(api, metadataType);
  const { service } = operations;
  const view = ({ response, ...operation }: Operation): LongRunning =>
    operations.view({
      ...operation,
      response: response && { ...response, value: viewProject(response.value as ProjectRecord) },
    });
  return {
    report: (cloud, verb, project) =>
      view(
        startOperation(cloud, {
          service,
          parent: '',
          verb,
          target: project.name,
          steps: verb === 'Create' ? [becomeReady(CREATE_SECONDS)] : [],
          details: { gettable: true },
          response: { type: 'Project', value: project },
        }),
      ),
    get: (cloud, { name = '' }) => view(requireOperation(cloud, service, name)),
  };
}
