/** The numbers of a version, so `1.35.7-gke.1222000` is 1, 35, 7 and 1222000. */
const numbersOf = (version: string): number[] => (version.match(/\d+/g) ?? []).map(Number);

/** Orders versions by their numbers, oldest first. */
export function compareVersions(a: string, b: string): number {
  const [left, right] = [numbersOf(a), numbersOf(b)];
  for (let at = 0; at < Math.max(left.length, right.length); at++) {
    const order = (left[at] ?? 0) - (right[at] ?? 0);
    if (order) return Math.sign(order);
  }
  return 0;
}

export const minorOf = (version: string): number => numbersOf(version)[1] ?? 0;

export const newestFirst = (versions: Iterable<string>): string[] =>
  [...new Set(versions)].sort((a, b) => compareVersions(b, a));

export const oldestOf = (versions: Iterable<string>): string | undefined => newestFirst(versions).at(-1);
