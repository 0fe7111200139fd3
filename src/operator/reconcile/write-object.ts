import { type JsonObject, sameJson } from '../../api/json.ts';
import { toTimestamp } from '../../api/time.ts';
import type { Memory } from '../../connector/engine/memory.ts';
import { hasStatus } from '../../kube/kube-error.ts';
import { pathOf } from '../../kube/kube-object.ts';
import { fitToSchema } from '../crds/fit-to-schema.ts';
import { kindResource } from '../crds/kind-resource.ts';
import {
  type CustomObject,
  FINALIZERS,
  MEMORY,
  readyCondition,
  statusOf,
  track,
  writeMemory,
} from '../estate/tracked-object.ts';
import { FIELD_MANAGER } from '../estate/written-spec.ts';
import { type Job, LeadLost } from './job.ts';

const EVENTS = { apiVersion: 'v1', plural: 'events' };
const NORMAL = ['UpToDate', 'Updating', 'Corrected', 'Deleting', 'Deleted'];
const LONGEST_MESSAGE = 4000;

/** Fails with 409 if the object has changed since it was read, so nothing is ever decided on an old copy. */
async function patch(
  job: Job,
  change: { metadata: JsonObject } | { field: 'spec' | 'status'; value: unknown },
): Promise<void> {
  if (!job.isLeader()) throw new LeadLost();
  const { kind, metadata } = job.object;
  const { namespace, name, resourceVersion } = metadata;
  const path = pathOf(kindResource(kind), namespace, name);
  const reply = await ('metadata' in change
    ? job.client.call<CustomObject>('PATCH', path, { body: { metadata: { ...change.metadata, resourceVersion } } })
    : job.client.call<CustomObject>('PATCH', change.field === 'status' ? `${path}/status` : path, {
        patch: 'json',
        body: [
          { op: 'replace', path: '/metadata/resourceVersion', value: resourceVersion },
          { op: 'add', path: `/${change.field}`, value: change.value },
        ],
      }));
  job.object = track(kind, reply);
  job.estate.watchOf(kind).put(reply);
}

function fit(job: Job, field: 'spec' | 'status', value: JsonObject): unknown {
  return fitToSchema(value, job.estate.watchOf(job.object.kind).schema()?.properties?.[field]);
}

/** Records the memory, and once the object manages a resource, the finalizers. */
export async function saveMemory(job: Job, memory: Memory): Promise<void> {
  if (!memory.name) return;
  const { finalizers = [], deletionTimestamp } = job.object.metadata;
  const missing = deletionTimestamp ? [] : FINALIZERS.filter((finalizer) => !finalizers.includes(finalizer));
  const text = writeMemory(job.object, { ...memory, onGoogle: job.onGoogle });
  if (missing.length || text !== job.object.memory)
    await patch(job, { metadata: { finalizers: [...finalizers, ...missing], annotations: { [MEMORY]: text } } });
}

export function removeFinalizers(job: Job): Promise<void> {
  const finalizers = job.object.metadata.finalizers?.filter((finalizer) => !FINALIZERS.includes(finalizer));
  return patch(job, { metadata: { finalizers } });
}

export async function saveSpec(job: Job, spec: JsonObject): Promise<void> {
  const value = fit(job, 'spec', spec);
  if (value && !sameJson(value, job.object.spec)) await patch(job, { field: 'spec', value });
}

/** Sets the Ready condition, with an Event if it is news, which it tells. Without `outputs` those that are there stay. */
export async function setReady(job: Job, reason: string, fullMessage: string, outputs?: JsonObject): Promise<boolean> {
  const before = statusOf(job.object);
  const earlier = readyCondition(before);
  const status = reason === 'UpToDate' ? 'True' : 'False';
  const message = fullMessage.slice(0, LONGEST_MESSAGE);
  const now = toTimestamp(Math.floor(Date.now() / 1000) * 1000);
  const lastTransitionTime = earlier?.status === status ? earlier.lastTransitionTime : now;
  const value = fit(job, 'status', {
    ...(outputs ?? before),
    conditions: [{ type: 'Ready', status, reason, message, lastTransitionTime }],
    observedGeneration: job.object.metadata.generation,
  });
  if (value && !sameJson(value, before)) await patch(job, { field: 'status', value });
  const isNews =
    earlier?.reason !== reason ||
    earlier.message !== message ||
    before.observedGeneration !== job.object.metadata.generation;
  if (isNews) await announce(job, reason, message);
  return isNews;
}

/** Logs something, and tells it as an Event. One that cannot be posted is only lost. */
export async function announce({ client, log, object }: Job, reason: string, message: string): Promise<void> {
  const { kind, apiVersion } = object.kind;
  const { namespace, name, uid } = object.metadata;
  const type = NORMAL.includes(reason) ? 'Normal' : 'Warning';
  log[type === 'Normal' ? 'info' : 'warn']({ kind, namespace, name, reason }, message);
  const now = toTimestamp(Date.now());
  const body = {
    metadata: { generateName: `${name.slice(0, 50).replace(/[-.]+$/, '')}-` },
    involvedObject: { apiVersion, kind, namespace, name, uid },
    source: { component: FIELD_MANAGER },
    type,
    reason,
    message,
    count: 1,
    firstTimestamp: now,
    lastTimestamp: now,
  };
  await client.call('POST', pathOf(EVENTS, namespace), { body }).catch((error: unknown) => {
    // A namespace that is being deleted takes no new objects.
    log[hasStatus(error, 403, 404) ? 'debug' : 'warn'](
      { kind, namespace, name },
      `No Event: ${(error as Error).message}`,
    );
  });
}
