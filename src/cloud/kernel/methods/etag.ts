import { ApiError } from '../../../api/api-error.ts';
import { digest } from '../ids.ts';

/** An etag or fingerprint that changes whenever the value does. It is valid base64, so it suits a bytes field too. */
export function etagOf(value: unknown): string {
  return Buffer.from(digest(JSON.stringify(value ?? null)).slice(0, 16), 'hex').toString('base64');
}

/** A request without an etag asks for no check. */
export function checkEtag(given: string | undefined, current: string | undefined, name: string): void {
  if (given && given !== current)
    throw new ApiError('ABORTED', `The etag does not match the current one of ${name}; read it again and retry`);
}
