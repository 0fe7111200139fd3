import type { Command } from 'commander';
import type { Clock } from '../api/generated/slipway.v1.ts';
import type { TargetOptions } from '../app/open-target.ts';
import { parseDuration } from './parse-duration.ts';
import { addTargetOptions, withTarget } from './target-options.ts';

function print({ time, pace, unfinishedOperations = 0 }: Clock): void {
  process.stdout.write(`${time}\n`);
  process.stderr.write(`Pace: ${pace}. Unfinished operations: ${unfinishedOperations}.\n`);
}

export function addClockCommand(program: Command): void {
  const clock = program.command('clock').description("show or move the cloud's clock");
  addTargetOptions(clock.command('show'))
    .description('Print the time in the cloud.')
    .action(async (options: TargetOptions) => {
      print(
        await withTarget({ ...options, readOnly: true }, ({ transport }) =>
          transport.call('slipway.v1/Admin.ReadClock', {}),
        ),
      );
    });
  addTargetOptions(clock.command('advance'))
    .description('Move the clock forward, running all that falls due on the way, and print the new time.')
    .argument('<duration>', 'such as 90s, 7d or 1h30m', parseDuration)
    .action(async (seconds: number, options: TargetOptions) => {
      const request = { duration: `${seconds.toFixed(3)}s` };
      print(await withTarget(options, ({ transport }) => transport.call('slipway.v1/Admin.AdvanceClock', request)));
    });
}
