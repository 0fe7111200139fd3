import { ApiError } from '../../../../api/api-error.ts';

/** A refusal with the `reason` that Compute's clients branch on. */
export function refusal(reason: string, message: string): ApiError {
  return new ApiError('INVALID_ARGUMENT', message, { reason });
}

export function invalidValue(field: string, value: string | number | undefined, problem: string): ApiError {
  return refusal('invalid', `Invalid value for field '${field}': '${String(value ?? '').slice(0, 300)}'. ${problem}`);
}

export function required<T>(field: string, value: T | undefined): T {
  if (value === undefined) throw refusal('required', `Required field '${field}' not specified`);
  return value;
}

export const notFound = (path: string): ApiError => new ApiError('NOT_FOUND', `The resource '${path}' was not found`);

export const alreadyExists = (path: string): ApiError =>
  new ApiError('ALREADY_EXISTS', `The resource '${path}' already exists`);

export const inUse = (noun: string, path: string, user: string): ApiError =>
  refusal('resourceInUseByAnotherResource', `The ${noun} resource '${path}' is already being used by '${user}'`);

/** A request without a fingerprint asks for no check. */
export function checkFingerprint(given: string | undefined, current: string | undefined, of = 'resource'): void {
  // It is base64, which gcloud decodes and sends back in the URL-safe alphabet.
  if (!given || Buffer.from(given, 'base64').equals(Buffer.from(current ?? '', 'base64'))) return;
  const message = `Supplied fingerprint does not match current ${of} fingerprint.`;
  throw new ApiError('ABORTED', message, { reason: 'conditionNotMet', httpStatus: 412 });
}

/** Words the kernel's refusal of a field in Compute's way. */
export function inComputeWords(thrown: unknown): unknown {
  if (!(thrown instanceof ApiError) || thrown.code !== 'INVALID_ARGUMENT' || thrown.reason) return thrown;
  const [violation] = (thrown.details[0]?.fieldViolations ?? []) as { field: string; description: string }[];
  return refusal(
    'invalid',
    violation ? `Invalid value for field '${violation.field}': ${violation.description}` : thrown.message,
  );
}
