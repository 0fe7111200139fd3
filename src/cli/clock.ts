import type { Command } from 'commander';
import { toTimestamp } from '../api/time.ts';
import type { ClockReading } from '../app/controls.ts';
import type { TargetOptions } from '../app/open-target.ts';
import { parseDuration } from './parse-duration.ts';
import { addTargetOptions } from './target-options.ts';
import { withControls } from './with-controls.ts';

function print({ time, pace, unfinishedOperations }: ClockReading): void {
  process.stdout.write(`${time}\n`);
  process.stderr.write(`Pace: ${pace}. Unfinished operations: ${unfinishedOperations}.\n`);
}

export function addClockCommand(program: Command): void {
  const clock = program.command('clock').description("show or move the cloud's clock");
  addTargetOptions(clock.command('show'))
    .description('Print the time in the cloud.')
    .option(
      '--plus <duration>',
      'print the time this much later, such as for the end of a maintenance exclusion',
      parseDuration,
    )
    .action(async ({ plus = 0, ...options }: TargetOptions & { plus?: number }) => {
      const reading = await withControls({ ...options, readOnly: true }, ({ readClock }) => readClock());
      print({ ...reading, time: toTimestamp(Date.parse(reading.time) + plus * 1000) });
    });
  addTargetOptions(clock.command('advance'))
    .description('Move the clock forward, running all that falls due on the way, and print the new time.')
    .argument('<duration>', 'such as 90s, 7d or 1h30m')
    .action(async (duration: string, options: TargetOptions) =>
      print(await withControls(options, ({ advanceClock }) => advanceClock(duration))),
    );
}
