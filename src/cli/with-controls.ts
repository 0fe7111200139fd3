import type { Controls } from '../app/controls.ts';
import type { TargetOptions } from '../app/open-target.ts';
import { withTarget } from './target-options.ts';

/** Runs a command that only a Slipway cloud can obey. */
export async function withControls<T>(options: TargetOptions, work: (controls: Controls) => Promise<T>): Promise<T> {
  if ((options.target ?? process.env.SLIPWAY_URL) === 'google')
    throw new Error('This command acts on a Slipway cloud, and cannot act on Google');
  const { controlsOf } = await import('../app/controls.ts');
  return withTarget(options, ({ transport }) => work(controlsOf(transport)));
}
