import type { JsonObject } from '../../api/json.ts';
import type { Transport } from '../../api/transport.ts';
import type { Kind, Subject } from '../kinds/kind.ts';
import type { Reference } from '../kinds/reference.ts';
import type { Node } from './graph.ts';

/** A resource that some object stands for. */
export interface Managed extends Subject {
  kind: Kind;
  /** The object's key, such as `KMSKeyRing/my-ring`. */
  key: string;
}

/** From the top of a manifest, into `spec` or `metadata.labels`. `*` stands for every key or item. */
export type FieldPath = readonly (string | number)[];

/** What a resource should be. Manifests, the operator and Pulumi programs all come down to this. */
export interface Desired extends Managed {
  /** In the manifest's shape, with references and secrets as strings, and without identity and output fields. */
  spec: JsonObject;
  /** The labels to set. Others are left alone, unless the memory says that they were ours. */
  labels: Record<string, string>;
  /** It is imported, so it is never created. */
  mustExist?: boolean;
  /** Fields that are sent at creation, and then left as they are. */
  ignored?: FieldPath[];
  /** The dotted paths of fields whose values are never shown. */
  hidden?: string[];
  /** Gives a path in the words of the language that it was declared in, where that is not a manifest. */
  spell?: (path: string) => string;
  /** Fields that wait for another resource's outputs. They can be planned, and not applied. */
  unknown?: FieldPath[];
  /** The same, with all that the cloud can tell by now filled in. */
  complete?: (transport: Transport) => Promise<Desired>;
}

/** One of a set of objects that are applied together. */
export interface Linked extends Desired, Node {
  /** The canonical value of each of its references. */
  references: { reference: Reference; value: string }[];
}
