import { readdirSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { clearAway } from './processes.ts';
import type { Comparison, Row } from './row.ts';

const median = (figures: number[]): number => figures.toSorted((a, b) => a - b)[Math.floor(figures.length / 2)]!;
const shown = (figure: number): string => Number(figure.toPrecision(3)).toLocaleString('en');

/** The two sides take turns, and turns at going first, so that a busy machine slows both alike. The first round only warms up. */
async function compare(comparison: Comparison): Promise<boolean> {
  const { work, beside, unit, goal, rounds } = comparison;
  const figures = { slipway: [] as number[], other: [] as number[] };
  for (let round = 0; round <= rounds; round++) {
    for (const side of round % 2 ? (['slipway', 'other'] as const) : (['other', 'slipway'] as const)) {
      const figure = await comparison[side]();
      if (round > 0) figures[side].push(figure);
    }
  }
  const [ours, theirs] = [median(figures.slipway), median(figures.other)];
  const ratio = ours / theirs;
  const [met, wanted] =
    'atMost' in goal
      ? [ratio <= goal.atMost, `at most ${goal.atMost}x`]
      : [ratio >= goal.atLeast, `at least ${goal.atLeast}x`];
  console.log(
    `| ${work} | ${shown(ours)} ${unit} | ${beside}: ${shown(theirs)} ${unit} | ${shown(ratio)}x | ${wanted}${met ? '' : ' (missed)'} |`,
  );
  return met;
}

const known = readdirSync(new URL('rows', import.meta.url)).map((file) => file.replace(/\.ts$/, ''));
const names = process.argv.length > 2 ? process.argv.slice(2) : known;
const unknown = names.filter((name) => !known.includes(name));
if (unknown.length) {
  console.error(`There is no row ${unknown.join(' or ')}. The rows are: ${known.join(', ')}`);
  process.exit(1);
}

// Node reads those certificates as it starts, which would flatter every ratio to `node -e 0`.
delete process.env.NODE_EXTRA_CA_CERTS;
console.log(
  `Node ${process.version}, ${process.platform} ${process.arch}, ${availableParallelism()} cores. Medians.\n`,
);
console.log('| Work | Slipway | Beside | Ratio | Goal |\n| --- | --- | --- | --- | --- |');
for (const name of names) {
  const { row } = (await import(`./rows/${name}.ts`)) as { row: Row };
  try {
    for (const comparison of await row()) if (!(await compare(comparison))) process.exitCode = 1;
  } finally {
    await clearAway();
  }
}
