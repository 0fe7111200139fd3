import type { ObjectResult } from '../app/connect.ts';

const NAMES_SHOWN = 6;

const counted = (count: number): string => `${count} ${count === 1 ? 'node' : 'nodes'}`;

function nodeLine(verb: string, names: string[]): string[] {
  const more = names.length > NAMES_SHOWN ? ` and ${names.length - NAMES_SHOWN} more` : '';
  return names.length ? [`${verb} ${counted(names.length)}: ${names.slice(0, NAMES_SHOWN).join(', ')}${more}`] : [];
}

/** What a rehearsal adds to one object's plan. */
export function rehearsalLines({ steps = [], nodes }: ObjectResult): string[] {
  const { recreated = [], upgraded = [], removed = [], added = 0 } = nodes ?? {};
  return [
    ...steps.map((step, at) => `step ${at + 1}: ${step}`),
    ...nodeLine('recreates', recreated),
    ...nodeLine('upgrades', upgraded),
    ...nodeLine('removes', removed),
    ...(added ? [`adds ${counted(added)}`] : []),
  ];
}

export function formatUnseen(unseen: string[] | undefined): string {
  return unseen ? `\nRehearsed on a copy, which could not see:\n${unseen.map((note) => `  - ${note}\n`).join('')}` : '';
}
