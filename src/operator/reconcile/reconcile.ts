import { outcomeOf } from '../../connector/engine/outcome.ts';
import { inheritAnnotations, RECONCILE_INTERVAL } from '../../connector/manifests/annotations.ts';
import { hasStatus } from '../../kube/kube-error.ts';
import { type KubeObject, pathOf } from '../../kube/kube-object.ts';
import { DEFINITIONS, definitionName, kindResource } from '../crds/kind-resource.ts';
import { hasFinalizer, readMemory } from '../estate/tracked-object.ts';
import { applyObject } from './apply-object.ts';
import { LEASE_CHECK_SECONDS, wantsLease } from './conflict-lease.ts';
import { deleteObject, letGo } from './delete-object.ts';
import { type Job, Obstacle, type Verdict } from './job.ts';
import { setReady } from './write-object.ts';

const DEFAULT_INTERVAL_SECONDS = 600;
/** A Ready object stays so through this many passing errors in a row. */
const TOLERATED_FAILURES = 6;

/** The mean time between an object's drift checks; 0 for none. */
export function intervalSeconds({ object: { kind, metadata }, estate }: Job): number {
  const annotations = inheritAnnotations(
    metadata.annotations,
    estate.namespace(metadata.namespace)?.metadata.annotations,
  );
  const seconds = Number(annotations[RECONCILE_INTERVAL] || DEFAULT_INTERVAL_SECONDS);
  return wantsLease({ kind, annotations }) ? Math.min(seconds || Infinity, LEASE_CHECK_SECONDS) : seconds;
}

/** Does what an object needs now, and says so in its status. It throws only what Kubernetes refuses. */
export async function reconcile(job: Job): Promise<Verdict> {
  const { object, estate, effort } = job;
  const { namespace, deletionTimestamp } = object.metadata;
  if (!estate.namespace(namespace) || (deletionTimestamp && !hasFinalizer(object))) return { type: 'idle' };
  // A trial that is pointed at a real cluster by mistake must not report on real resources, or let go of them.
  if (readMemory(object).onGoogle && !job.onGoogle) {
    job.log.warn({ object: object.key }, 'Left alone: its resource is on Google, and this target is not');
    return { type: 'idle' };
  }
  if (deletionTimestamp && (await isBeingUninstalled(job)))
    return letGo(job, 'Abandoned with its CRD: the resource stays');
  if (estate.settingsOf(namespace).paused) return { type: 'idle' };

  let verdict: Verdict;
  try {
    checkManaged(job);
    if (object.isSettled && intervalSeconds(job) === 0) return { type: 'idle' };
    verdict = await (deletionTimestamp ? deleteObject(job) : applyObject(job));
  } catch (error) {
    if (error instanceof Obstacle) {
      await setReady(job, error.reason, error.message);
      return { type: 'terminal', message: error.message };
    }
    // Such as a Secret that the operator may not read. An API server that is starting refuses too, so it may pass.
    verdict = hasStatus(error, 400, 403, 422)
      ? { type: 'retry', message: error.message }
      : outcomeOf(error, object.kind);
  }

  const tolerated = job.object.isSettled && effort.failures < TOLERATED_FAILURES;
  if (verdict.type === 'terminal' || (verdict.type === 'retry' && !tolerated)) {
    const verb = deletionTimestamp ? 'Delete' : 'Update';
    await setReady(job, `${verb}Failed`, `${verb} call failed: ${verdict.message}`);
  }
  return verdict;
}

/** Kubernetes marks a CRD before it deletes the objects, so a fresh read cannot miss it, where a watch could. */
async function isBeingUninstalled({ client, object }: Job): Promise<boolean> {
  const path = pathOf(DEFINITIONS, undefined, definitionName(kindResource(object.kind)));
  const definition = await client.call<KubeObject>('GET', path, { metadataOnly: 'object' });
  return Boolean(definition.metadata.deletionTimestamp);
}

function checkManaged({ object, estate, effort, serviceAccount }: Job): void {
  const { namespace } = object.metadata;
  const settings = estate.settingsOf(namespace);
  if (settings.serviceAccount && settings.serviceAccount !== serviceAccount) {
    const wish = `The ConfigConnectorContext of ${namespace} asks for the identity ${settings.serviceAccount}`;
    throw new Obstacle('Unmanaged', `${wish}, and this operator has ${serviceAccount ?? 'no --service-account'}`);
  }
  // Deleting a namespace may take its context first, and must still finish.
  const isClearingUp = estate.namespace(namespace)?.metadata.deletionTimestamp && effort.memory.name;
  if (settings.lacksContext && !isClearingUp)
    throw new Obstacle(
      'Unmanaged',
      `Config Connector is in namespaced mode, and ${namespace} has no ConfigConnectorContext`,
    );
}
