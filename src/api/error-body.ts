import { ApiError, ERROR_CODES, type ErrorCode, type ErrorDetail } from './api-error.ts';
import type { ApiConventions } from './schema.ts';

interface ErrorBody {
  error?: {
    code?: number;
    message?: string;
    status?: string;
    errors?: { message: string; domain: string; reason: string }[];
    details?: ErrorDetail[];
  };
}

const LEGACY_REASONS: Partial<Record<ErrorCode, string>> = {
  INVALID_ARGUMENT: 'badRequest',
  FAILED_PRECONDITION: 'failedPrecondition',
  NOT_FOUND: 'notFound',
  ALREADY_EXISTS: 'alreadyExists',
  ABORTED: 'aborted',
  PERMISSION_DENIED: 'forbidden',
  UNAUTHENTICATED: 'authError',
  RESOURCE_EXHAUSTED: 'rateLimitExceeded',
  UNIMPLEMENTED: 'notImplemented',
};

const CODES_BY_HTTP_STATUS: Record<number, ErrorCode> = {
  400: 'INVALID_ARGUMENT',
  401: 'UNAUTHENTICATED',
  403: 'PERMISSION_DENIED',
  404: 'NOT_FOUND',
  409: 'ALREADY_EXISTS',
  412: 'ABORTED',
  429: 'RESOURCE_EXHAUSTED',
  500: 'INTERNAL',
  501: 'UNIMPLEMENTED',
  502: 'UNAVAILABLE',
  503: 'UNAVAILABLE',
  504: 'DEADLINE_EXCEEDED',
};

export function codeOfHttpStatus(httpStatus: number): ErrorCode {
  return CODES_BY_HTTP_STATUS[httpStatus] ?? 'UNKNOWN';
}

export function toErrorBody(error: ApiError, style: ApiConventions['errors']): ErrorBody {
  const { message, code, details } = error;
  const reason = error.reason ?? LEGACY_REASONS[code] ?? 'backendError';
  return {
    error: {
      code: error.httpStatus,
      message,
      errors: style === 'status' ? undefined : [{ message, domain: 'global', reason }],
      status: style === 'legacy' ? undefined : code,
      details: details.length && style !== 'legacy' ? details : undefined,
    },
  };
}

export function fromErrorBody(httpStatus: number, body: unknown): ApiError {
  const {
    message = `HTTP ${httpStatus}`,
    status,
    errors,
    details,
  } = (body as ErrorBody | null | undefined)?.error ?? {};
  const code = ERROR_CODES.find((known) => known === status) ?? codeOfHttpStatus(httpStatus);
  return new ApiError(code, message, { httpStatus, reason: errors?.[0]?.reason, details });
}
