import type { JsonObject } from './json.ts';

/** The HTTP status of each code, in the order of their gRPC numbers, which start at 1. */
const HTTP_STATUS = {
  CANCELLED: 499,
  UNKNOWN: 500,
  INVALID_ARGUMENT: 400,
  DEADLINE_EXCEEDED: 504,
  NOT_FOUND: 404,
  ALREADY_EXISTS: 409,
  PERMISSION_DENIED: 403,
  RESOURCE_EXHAUSTED: 429,
  FAILED_PRECONDITION: 400,
  ABORTED: 409,
  OUT_OF_RANGE: 400,
  UNIMPLEMENTED: 501,
  INTERNAL: 500,
  UNAVAILABLE: 503,
  DATA_LOSS: 500,
  UNAUTHENTICATED: 401,
} as const;

export type ErrorCode = keyof typeof HTTP_STATUS;

export const ERROR_CODES = Object.keys(HTTP_STATUS) as ErrorCode[];

export type ErrorDetail = JsonObject & { '@type': string };

/** google.rpc.Status. */
export interface Status {
  code?: number;
  message?: string;
  details?: ErrorDetail[];
}

export interface ApiErrorOptions {
  /** The `errors[].reason` that Compute's and GKE's clients branch on. */
  reason?: string;
  /** Where it is not the code's usual one. */
  httpStatus?: number;
  details?: ErrorDetail[];
  cause?: unknown;
}

/** A refusal or failure, as Google's APIs express one. */
export class ApiError extends Error {
  readonly code: ErrorCode;
  readonly httpStatus: number;
  readonly reason: string | undefined;
  readonly details: ErrorDetail[];

  constructor(code: ErrorCode, message: string, { reason, httpStatus, details = [], cause }: ApiErrorOptions = {}) {
    super(message, { cause });
    this.name = 'ApiError';
    this.code = code;
    this.httpStatus = httpStatus ?? HTTP_STATUS[code];
    this.reason = reason;
    this.details = details;
  }

  static fromStatus({ code = 2, message = '', details }: Status): ApiError {
    return new ApiError(ERROR_CODES[code - 1] ?? 'UNKNOWN', message, { details });
  }

  /** Anything that was thrown, as what a caller is told. */
  static from(thrown: unknown): ApiError {
    if (thrown instanceof ApiError) return thrown;
    return new ApiError('INTERNAL', thrown instanceof Error ? thrown.message : String(thrown), { cause: thrown });
  }

  toStatus(): Status & { code: number; message: string } {
    const details = this.details.length ? { details: this.details } : {};
    return { code: ERROR_CODES.indexOf(this.code) + 1, message: this.message, ...details };
  }
}

export function hasCode(thrown: unknown, code: ErrorCode): thrown is ApiError {
  return thrown instanceof ApiError && thrown.code === code;
}

/** INVALID_ARGUMENT about one field, with the BadRequest detail that names it. */
export function invalidField(field: string, problem: string, message = `${field}: ${problem}`): ApiError {
  const details = [
    { '@type': 'type.googleapis.com/google.rpc.BadRequest', fieldViolations: [{ field, description: problem }] },
  ];
  return new ApiError('INVALID_ARGUMENT', message, { details });
}
