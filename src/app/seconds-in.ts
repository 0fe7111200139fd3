const SECONDS: Record<string, number> = { ms: 0.001, s: 1, m: 60, h: 3600, d: 86_400, w: 604_800 };

/** Seconds, from text such as `250ms`, `7d` or `1h30m`. */
export function secondsIn(text: string): number {
  if (!/^(\d{1,9}(\.\d+)?(ms|[smhdw]))+$/.test(text)) {
    throw new Error(
      `"${text}" is not a duration: give a number with a unit (ms, s, m, h, d or w), such as 90s, 7d or 1h30m`,
    );
  }
  const parts = [...text.matchAll(/([\d.]+)(ms|\w)/g)];
  return parts.reduce((total, [, amount, unit]) => total + Number(amount) * SECONDS[unit!]!, 0);
}
