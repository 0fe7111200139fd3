import type { Command } from 'commander';
import type { Target, TargetOptions } from '../app/open-target.ts';

export function addTargetOptions(command: Command, fallback = 'default: $SLIPWAY_URL, else local'): Command {
  return command
    .option('--target <local|google|URL>', `the cloud to act on (${fallback})`)
    .option('--data <dir>', 'where the local cloud is stored (default: $SLIPWAY_DATA, else .slipway)')
    .option('--config <file>', 'projects, zones, machines and versions for the local cloud, which remembers them');
}

/** Opens the target, names it on standard error, and closes it after the work. */
export async function withTarget<T>(options: TargetOptions, work: (target: Target) => Promise<T>): Promise<T> {
  const { openTarget } = await import('../app/open-target.ts');
  const target = await openTarget(options);
  process.stderr.write(`Target: ${target.description}\n`);
  try {
    return await work(target);
  } finally {
    await target.close();
  }
}
