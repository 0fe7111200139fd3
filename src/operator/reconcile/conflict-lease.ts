import { getPath } from '../../api/json.ts';
import { toTimestamp } from '../../api/time.ts';
import { observeForDeletion } from '../../connector/engine/delete-step.ts';
import type { Managed } from '../../connector/engine/desired.ts';
import { CONFLICT_PREVENTION } from '../../connector/manifests/annotations.ts';
import { keyOf, pathOf } from '../../kube/kube-object.ts';
import { type Job, Obstacle } from './job.ts';

const HOLDER = 'cnrm-lease-holder-id';
const EXPIRATION = 'cnrm-lease-expiration';
const LEASE_SECONDS = 40 * 60;
/** A lease is renewed when half is left, so checks this far apart keep it. */
export const LEASE_CHECK_SECONDS = 600;

/** A lease lives in the resource's labels, so it takes a kind whose labels can change. */
export function wantsLease({ kind, annotations }: Pick<Managed, 'kind' | 'annotations'>): boolean {
  const relabels = kind.updates.some(({ fields }) => fields.includes('labels') || fields.includes('*'));
  return annotations[CONFLICT_PREVENTION] === 'resource' && Boolean(kind.labels) && relabels;
}

/** A lease is a namespace's. Config Connector's id for it is kept, so that the leases that it took are ours. */
async function holderId({ client, estate, object }: Job): Promise<string> {
  const { namespace } = object.metadata;
  const ids = await client.find(pathOf({ apiVersion: 'v1', plural: 'configmaps' }, 'cnrm-system', 'namespace-id'));
  return (
    (getPath(ids, ['data', namespace]) as string | undefined) ?? estate.namespace(namespace)?.metadata.uid ?? namespace
  );
}

/** The labels by which the object holds its resource, if it wants to. Throws an `Obstacle` while another holds it. */
export async function leaseLabels(job: Job, resource: Managed): Promise<Record<string, string>> {
  if (!wantsLease(resource)) return {};
  const [{ live }, ours] = await Promise.all([observeForDeletion(resource, job.session), holderId(job)]);
  const { [HOLDER]: holder, [EXPIRATION]: expiration } = (getPath(live, resource.kind.labels!) ?? {}) as Record<
    string,
    string
  >;
  const left = Number(expiration) - Date.now() / 1000;
  if (holder && holder !== ours && left > 0) {
    const until = toTimestamp(Math.min(Number(expiration) * 1000, 8.64e15));
    const lease = `lease on '${keyOf(job.object.metadata)}'`;
    throw new Obstacle('ManagementConflict', `error obtaining ${lease}: ${holder} holds the resource until ${until}`);
  }
  // Whole minutes, so that the engine sees the same change again if the first had no effect.
  const renewed = String(Math.floor(Date.now() / 60_000) * 60 + LEASE_SECONDS);
  return { [HOLDER]: ours, [EXPIRATION]: holder === ours && left > LEASE_SECONDS / 2 ? expiration! : renewed };
}
