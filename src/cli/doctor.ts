import type { Command } from 'commander';

async function doctor(): Promise<void> {
  const { needed, optional, install } = await (await import('../app/examine-machine.ts')).examineMachine();
  const lines = [...needed, ...optional].map(({ name, path = '', version = '', problem }) =>
    `${problem ? '✗' : '✓'} ${name.padEnd(24)} ${(problem ?? version).padEnd(9)} ${path}`.trimEnd(),
  );
  const isReady = needed.every(({ problem }) => !problem);
  const advice = [
    '--clusters kubernetes cannot run here. Put these programs on the PATH, or install them where Slipway looks next:',
    `  ${install}`,
    'Kubernetes publishes its servers for Linux only. On macOS, build them from its source.',
  ];
  process.stdout.write(
    `${[...lines, '', ...(isReady ? ['--clusters kubernetes can run here.'] : advice)].join('\n')}\n`,
  );
  if (!isReady) process.exitCode = 1;
}

export function addDoctorCommand(program: Command): void {
  program
    .command('doctor')
    .summary('look for the programs that real Kubernetes needs')
    .description('Look for the programs that --clusters kubernetes needs, and say how to install any that are missing.')
    .action(doctor);
}
