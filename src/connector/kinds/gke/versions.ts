const numbersOf = (version: unknown): number[] => (String(version).match(/\d+/g) ?? []).map(Number);

/** By how much the first number that differs is greater in `actual`. `1.34` covers all its patches; `latest` and `-` cover all. */
function lead(wanted: unknown, actual: unknown): number {
  if (!/^(latest|-|\d+\.\d+(\.\d+(-gke\.\d+)?)?|)$/.test(wanted as string)) return wanted === actual ? 0 : -1;
  const had = numbersOf(actual);
  return numbersOf(wanted).reduce((found, number, at) => found || (had[at] ?? 0) - number, 0);
}

export function isAtLeast(wanted: unknown, actual: unknown): boolean {
  return lead(wanted, actual) >= 0;
}

/** Auto-upgrade moves a pool on from the version that was asked for, which is then only a floor. */
export function satisfiesPoolVersion(wanted: unknown, actual: unknown, autoUpgrade: unknown): boolean {
  return autoUpgrade ? isAtLeast(wanted, actual) : lead(wanted, actual) === 0;
}
