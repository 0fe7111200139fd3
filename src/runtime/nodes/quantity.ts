const SCALES: Record<string, number> = { n: 1e-9, u: 1e-6, m: 1e-3, k: 1e3, M: 1e6, G: 1e9, T: 1e12, P: 1e15, E: 1e18 };

/** Reads a Kubernetes quantity that the API server has accepted, such as `250m` or `2Gi`. */
export function parseQuantity(text: string): number {
  const [, digits, prefix = '', binary] = /^(.*?)(?:([numkKMGTPE])(i)?)?$/.exec(text)!;
  return Number(digits) * (binary ? 1024 ** ('KMGTPE'.indexOf(prefix) + 1) : (SCALES[prefix] ?? 1));
}

export function formatQuantity(resource: string, amount: number): string {
  if (resource === 'cpu') return `${Math.round(amount * 1000)}m`;
  return resource === 'memory' || resource === 'ephemeral-storage' ? `${Math.floor(amount / 1024)}Ki` : String(amount);
}
