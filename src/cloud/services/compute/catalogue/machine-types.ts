export interface MachineShape {
  name: string;
  guestCpus: number;
  memoryMb: number;
  isSharedCpu: boolean;
  cpuPlatform: string;
  architecture: 'X86_64' | 'ARM64';
}

interface Series {
  cpuPlatform: string;
  /** For each class, such as `standard`: GB of memory for each CPU, and the counts of CPUs on offer. */
  classes: Record<string, [gbPerCpu: number, cpus: number[]]>;
  /** Types that follow no such rule. */
  shared?: Record<string, [cpus: number, memoryMb: number]>;
  /** Google has more types in this series than these, so another name is not refused. */
  partial?: true;
}

const usual = (cpus: number[], [standard, highmem, highcpu] = [4, 8, 2]): Series['classes'] => ({
  standard: [standard, cpus],
  highmem: [highmem, cpus],
  highcpu: [highcpu, cpus],
});

const N2 = [2, 4, 8, 16, 32, 48, 64, 80, 96];
const N1 = [2, 4, 8, 16, 32, 64, 96];

const SERIES: Record<string, Series> = {
  f1: { cpuPlatform: 'Intel Haswell', classes: {}, shared: { micro: [1, 614] } },
  g1: { cpuPlatform: 'Intel Haswell', classes: {}, shared: { small: [1, 1740] } },
  e2: {
    cpuPlatform: 'Intel Broadwell',
    classes: { ...usual([2, 4, 8, 16, 32], [4, 8, 1]), highmem: [8, [2, 4, 8, 16]] },
    shared: { micro: [2, 1024], small: [2, 2048], medium: [2, 4096] },
  },
  n1: {
    cpuPlatform: 'Intel Haswell',
    classes: {
      ...usual(N1, [3.75, 6.5, 0.9]),
      standard: [3.75, [1, ...N1]],
      megamem: [14.9333, [96]],
      ultramem: [24.025, [40, 80, 160]],
    },
  },
  n2: { cpuPlatform: 'Intel Cascade Lake', classes: { ...usual([...N2, 128]), highcpu: [1, N2] } },
  n2d: { cpuPlatform: 'AMD Milan', classes: { ...usual([...N2, 128, 224], [4, 8, 1]), highmem: [8, N2] } },
  n4: { cpuPlatform: 'Intel Emerald Rapids', classes: usual([2, 4, 8, 16, 32, 48, 64, 80]) },
  t2d: { cpuPlatform: 'AMD Milan', classes: { standard: [4, [1, 2, 4, 8, 16, 32, 48, 60]] } },
  t2a: { cpuPlatform: 'Ampere Altra', classes: { standard: [4, [1, 2, 4, 8, 16, 32, 48]] } },
  c2: { cpuPlatform: 'Intel Cascade Lake', classes: { standard: [4, [4, 8, 16, 30, 60]] } },
  c2d: { cpuPlatform: 'AMD Milan', classes: usual([2, 4, 8, 16, 32, 56, 112]) },
  c3: { cpuPlatform: 'Intel Sapphire Rapids', classes: usual([4, 8, 22, 44, 88, 176]), partial: true },
  c3d: { cpuPlatform: 'AMD Genoa', classes: usual([4, 8, 16, 30, 60, 90, 180, 360]), partial: true },
  c4: {
    cpuPlatform: 'Intel Emerald Rapids',
    classes: usual([2, 4, 8, 16, 32, 48, 96, 192], [3.75, 7.75, 2]),
    partial: true,
  },
  c4a: { cpuPlatform: 'Google Axion', classes: usual([1, 2, 4, 8, 16, 32, 48, 64, 72]), partial: true },
  g2: { cpuPlatform: 'Intel Cascade Lake', classes: { standard: [4, [4, 8, 12, 16, 24, 32, 48, 96]] } },
};

function shape(name: string, series: string, guestCpus: number, memoryMb: number, isSharedCpu = false): MachineShape {
  const architecture = series.endsWith('a') ? 'ARM64' : 'X86_64';
  return { name, guestCpus, memoryMb, isSharedCpu, cpuPlatform: SERIES[series]!.cpuPlatform, architecture };
}

let shapes: Map<string, MachineShape> | undefined;

/** The predefined types, which every zone offers. */
export function machineShapes(): Map<string, MachineShape> {
  shapes ??= new Map(
    Object.entries(SERIES)
      .flatMap(([series, { classes, shared = {} }]) => [
        ...Object.entries(shared).map(([size, [cpus, mb]]) => shape(`${series}-${size}`, series, cpus, mb, true)),
        ...Object.entries(classes).flatMap(([name, [gb, counts]]) =>
          counts.map((cpus) => shape(`${series}-${name}-${cpus}`, series, cpus, Math.round(gb * cpus * 1024))),
        ),
      ])
      .map((one) => [one.name, one]),
  );
  return shapes;
}

/** A predefined type, or a custom one such as `n2-custom-4-8192`. */
export function findMachineShape(name: string): MachineShape | undefined {
  const [, series = 'n1', cpus, mb] =
    /^(?:(\w+)-)?custom-(\d{1,3}|micro|small|medium)-(\d{1,7})(?:-ext)?$/.exec(name) ?? [];
  if (!cpus || !Object.hasOwn(SERIES, series)) return machineShapes().get(name);
  return shape(name, series, Number(cpus) || 2, Number(mb), !Number(cpus));
}

/** False only for a name that Google cannot have: its list of series is longer than the one here, and grows. */
export function mayBeMachineType(name: string): boolean {
  const series = /^([a-z]{1,3}\d[a-z0-9]*)(?:-[a-z0-9]+)+$/.exec(name)?.[1];
  return !!findMachineShape(name) || (!!series && (!SERIES[series] || !!SERIES[series].partial));
}

export const cpuPlatforms = (): string[] => [
  ...new Set([
    ...Object.values(SERIES).map(({ cpuPlatform }) => cpuPlatform),
    'AMD Rome',
    'Intel Ice Lake',
    'Intel Skylake',
  ]),
];
