import type { ApiId } from '../../../api/transport.ts';

/** A message of one API, such as `{ api: 'edgecontainer.v1', type: 'Cluster' }`. */
export interface MessageType {
  api: ApiId;
  type: string;
  /** The message that a filter or an order may expect inside its `Any` fields. */
  packed?: string;
}
