import { ApiError } from '../api/api-error.ts';

/**
 * Where a call does not say which API it is for, several may have its route. Operation ids are unique across APIs, so
 * for those each is asked in turn. Anything else goes to the first.
 */
export async function callFirst<Candidate extends { methodId: string }, Reply>(
  candidates: Iterable<Candidate>,
  call: (candidate: Candidate) => Promise<Reply>,
): Promise<Reply | undefined> {
  let refusal: ApiError | undefined;
  for (const candidate of candidates) {
    try {
      return await call(candidate);
    } catch (thrown) {
      const error = ApiError.from(thrown);
      if (!candidate.methodId.endsWith('Operation') || !['NOT_FOUND', 'UNIMPLEMENTED'].includes(error.code))
        throw error;
      if (refusal?.code !== 'NOT_FOUND') refusal = error;
    }
  }
  if (refusal) throw refusal;
  return undefined;
}
