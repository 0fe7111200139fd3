import { ApiError } from '../../../api/api-error.ts';

/** Terraform retries a failed precondition until it times out, so every refusal that waiting cannot cure is this one. */
export const invalid = (message: string): ApiError => new ApiError('INVALID_ARGUMENT', message);

export const notFound = (what: string): ApiError => new ApiError('NOT_FOUND', `Not found: ${what}.`);

export const alreadyExists = (what: string): ApiError => new ApiError('ALREADY_EXISTS', `Already exists: ${what}.`);

/** An absent value passes. */
export function checkBetween(field: string, value: number | string | undefined, min: number, max: number): void {
  if (value !== undefined && !(Number(value) >= min && Number(value) <= max))
    throw invalid(`${field} must be between ${min} and ${max}, but is ${value}.`);
}

export function checkNotNegative(field: string, value: number | undefined): void {
  if (value !== undefined && value < 0) throw invalid(`${field} must not be negative, but is ${value}.`);
}
