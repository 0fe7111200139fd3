/** A refusal by the API server, or with status 0 a failure to reach it. */
export class KubeError extends Error {
  override readonly name = 'KubeError';
  readonly status: number;
  /** What the server gives as the reasons behind its message. */
  readonly causes: string[];

  constructor(status: number, message: string, options?: ErrorOptions & { causes?: string[] | undefined }) {
    super(message, options);
    this.status = status;
    this.causes = options?.causes ?? [];
  }
}

export function hasStatus(thrown: unknown, ...statuses: number[]): thrown is KubeError {
  return thrown instanceof KubeError && statuses.includes(thrown.status);
}
