import { InvalidArgumentError } from 'commander';
import { secondsIn } from '../app/seconds-in.ts';

/** A flag's value in seconds. */
export function parseDuration(text: string): number {
  try {
    return secondsIn(text);
  } catch (error) {
    throw new InvalidArgumentError((error as Error).message);
  }
}
