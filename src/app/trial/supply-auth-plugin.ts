import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { delimiter, join } from 'node:path';
import { shellQuote } from '../shell-quote.ts';
import type { Trial, Variables } from './trial.ts';

const PLUGIN = 'gke-gcloud-auth-plugin';

/** The kubeconfigs that gcloud writes call a program of Google's. Where that is absent, Slipway takes its place. */
export function supplyAuthPlugin({ folder }: Trial, env: Variables): Variables {
  const bin = join(folder, 'bin');
  const others = (env.PATH?.split(delimiter) ?? []).filter((each) => each !== bin);
  if (!others.length || others.some((each) => existsSync(join(each, PLUGIN)))) return {};
  const command = [process.execPath, createRequire(import.meta.url).resolve('#cli')].map(shellQuote).join(' ');
  mkdirSync(bin, { recursive: true, mode: 0o700 });
  writeFileSync(join(bin, PLUGIN), `#!/bin/sh\nexec ${command} auth-plugin "$@"\n`, { mode: 0o700 });
  return { PATH: [...others, bin].join(delimiter) };
}
