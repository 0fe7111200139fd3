import type { PendingOperation } from './operation-shapes.ts';

/** The little that the cloud cannot tell about an object. It is plain JSON, and holds no secrets. */
export interface Memory {
  /** The resource that the object has managed so far. */
  name?: string;
  /** The label keys that were set, which are the only ones ever removed. */
  labels?: string[];
  /** The paths that were given secrets, whose values stay hidden when they are replaced or removed. */
  hidden?: string[];
  /** The kind's follow-ups that are still to do. */
  followUps?: string[];
  /** The operation being awaited. A failure is the object's own only if `started` by it. */
  operation?: PendingOperation & { started?: true };
  /** Digests of the calls made since it last settled, to notice one that has no effect. */
  made?: string[];
}
