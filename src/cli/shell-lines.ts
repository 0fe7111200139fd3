import { shellQuote } from '../app/shell-quote.ts';
import type { Variables } from '../app/trial/trial.ts';

/** Lists the variables that `slipway env` has changed in this shell. */
const CHANGED = 'SLIPWAY_ENV_CHANGED';

/** The shell keeps each earlier value itself, unexported, so that no real credential is printed or inherited. */
const saved = (name: string): string => `_slipway_${name}`;
const isShellName = (name: string): boolean => /^[A-Za-z_]\w*$/.test(name);
const changedNames = (env: Variables): string[] => (env[CHANGED] ?? '').split(' ').filter(isShellName);

/** POSIX shell lines that make these changes to `env`. */
export function linesToSet(changes: Variables, env: Variables): string[] {
  const earlier = changedNames(env);
  const names = Object.keys(changes).filter((name) => isShellName(name) && (changes[name] ?? env[name]) !== undefined);
  const toSave = names.filter((name) => env[name] !== undefined && !earlier.includes(name));
  return [
    ...toSave.map((name) => `${saved(name)}="$${name}"`),
    ...names.map((name) =>
      changes[name] === undefined ? `unset ${name}` : `export ${name}=${shellQuote(changes[name])}`,
    ),
    `export ${CHANGED}=${shellQuote([...new Set([...earlier, ...names])].join(' '))}`,
  ];
}

/** The lines that bring back what the shell had before the first `linesToSet`. */
export function linesToRestore(env: Variables): string[] {
  const restore = (name: string): string =>
    `if [ -n "\${${saved(name)}+set}" ]; then export ${name}="$${saved(name)}"; unset ${saved(name)}; else unset ${name}; fi`;
  return [...changedNames(env).map(restore), `unset ${CHANGED}`];
}
