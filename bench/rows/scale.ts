import { timeProgram, writeManifests } from '../sites.ts';
import { SLIPWAY, scratchFolder } from '../processes.ts';
import type { Comparison, Row } from '../row.ts';

const PRINT_PEAK_MEMORY = 'data:text/javascript,process.on("exit",()=>console.log(process.resourceUsage().maxRSS))';

type Figure = 'apply' | 'memory' | 'plan';

/** The cloud is in the command's own process, so that its cost is counted too. */
function figures(resources: number): Record<Figure, () => Promise<number>> {
  const file = writeManifests(scratchFolder(), resources);
  let folder: string;
  const run = (...args: string[]): ReturnType<typeof timeProgram> =>
    timeProgram(
      [
        process.execPath,
        '--import',
        PRINT_PEAK_MEMORY,
        SLIPWAY,
        ...args,
        '-f',
        file,
        '--target',
        'local',
        '--data',
        folder,
      ],
      folder,
    );
  function apply(): ReturnType<typeof timeProgram> {
    folder = scratchFolder();
    return run('apply');
  }
  return {
    apply: async () => (await apply()).time,
    memory: async () => Number((await apply()).output.trimEnd().split('\n').at(-1)) / 1024,
    plan: async () => (await run('plan', '--detailed-exitcode')).time,
  };
}

export const row: Row = async () => {
  const [large, small] = [figures(10_000), figures(1000)];
  const compare = (figure: Figure, work: string, unit: string, rounds: number): Comparison => ({
    work,
    beside: '1,000 resources',
    unit,
    goal: { atMost: 12 },
    rounds,
    slipway: large[figure],
    other: small[figure],
  });
  return [
    compare('apply', '`apply` of 10,000 resources', 'ms', 3),
    compare('memory', 'Peak memory of that `apply`', 'MiB', 1),
    compare('plan', '`plan` of 10,000 resources, with no changes', 'ms', 3),
  ];
};
