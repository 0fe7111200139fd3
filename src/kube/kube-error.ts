/** A refusal by the API server, or with status 0 a failure to reach it. */
export class KubeError extends Error {
  override readonly name = 'KubeError';
  readonly status: number;

  constructor(status: number, message: string, options?: ErrorOptions) {
    super(message, options);
    this.status = status;
  }
}

export function hasStatus(thrown: unknown, ...statuses: number[]): thrown is KubeError {
  return thrown instanceof KubeError && statuses.includes(thrown.status);
}
