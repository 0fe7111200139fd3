import type { ApiError } from '../api/api-error.ts';

/** One call that the server answered. It holds no query, header or body, and so no credentials. */
export interface CallRecord {
  protocol: 'rest' | 'grpc' | 'proxy';
  /** `GET /container/v1/...`, a gRPC path, or `CONNECT host:443`. */
  request: string;
  error?: ApiError;
}

export type CallListener = (call: CallRecord) => void;
