import type { JsonObject } from '../api/json.ts';
import { shortName } from '../api/resource-name.ts';
import type { Managed } from '../connector/engine/desired.ts';
import { Refusal } from '../connector/engine/outcome.ts';
import { type Run, read } from '../connector/engine/run.ts';
import { project as projectKind } from '../connector/kinds/projects/project.ts';
import { type Resource, readOutputs } from './resource-outputs.ts';
import type { ResourceType } from './resource-type.ts';

export const GET_PROJECT = 'gcp:organizations:getProject';

/** Reads with the run's retries, and throws a Refusal if it fails in the end. */
async function readOrRefuse<T>(run: Run, resource: Managed, look: () => Promise<T>): Promise<T> {
  const { value, error } = await read(run, resource, look);
  if (error) throw new Refusal(error);
  return value as T;
}

export function lookUpOutputs(run: Run, type: ResourceType, resource: Resource): Promise<JsonObject | undefined> {
  return readOrRefuse(run, resource, () => readOutputs(type, resource, run.session.transport));
}

/** What the provider's `getProject` returns. */
export async function lookUpProject(run: Run, id: unknown): Promise<JsonObject> {
  if (id === undefined) throw new Refusal('it names no project: give it a projectId, or set gcp:project');
  if (typeof id !== 'string' || !/^\w[\w.:-]*$/.test(id)) throw new Refusal("its projectId is no project's id");
  const name = `projects/${id}`;
  const { transport } = run.session;
  const subject = { kind: projectKind, key: GET_PROJECT, name, identity: { project: id, id }, annotations: {} };
  const [project, billing] = await Promise.all([
    readOrRefuse(run, subject, () => transport.call('cloudresourcemanager.v3/Projects.GetProject', { name })),
    readOrRefuse(run, subject, () => transport.call('cloudbilling.v1/CloudBilling.GetProjectBillingInfo', { name })),
  ]);
  const { projectId, displayName = '', parent = '', labels = {} } = project;
  const parentId = (collection: string): string => (parent.startsWith(collection) ? shortName(parent) : '');
  return {
    id: `projects/${projectId}`,
    projectId,
    name: displayName,
    number: shortName(project.name!),
    orgId: parentId('organizations'),
    folderId: parentId('folders'),
    billingAccount: shortName(billing.billingAccountName ?? ''),
    labels,
    effectiveLabels: labels,
    pulumiLabels: labels,
  };
}
