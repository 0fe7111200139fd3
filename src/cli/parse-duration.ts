import { InvalidArgumentError } from 'commander';

const SECONDS: Record<string, number> = { s: 1, m: 60, h: 3600, d: 86_400, w: 604_800 };

/** Seconds, from text such as `90s`, `7d` or `1h30m`. */
export function parseDuration(text: string): number {
  if (!/^(\d+(\.\d+)?[smhdw])+$/.test(text))
    throw new InvalidArgumentError('Give a number with a unit (s, m, h, d or w), such as 90s, 7d or 1h30m.');
  return [...text.matchAll(/([\d.]+)(\w)/g)].reduce(
    (total, [, amount, unit]) => total + Number(amount) * SECONDS[unit!]!,
    0,
  );
}
