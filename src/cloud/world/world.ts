import type { z } from 'zod';
import { builtInWorld } from './built-in-world.ts';
import type { worldSchema } from './world-schema.ts';

/** What `--config` gives: any parts of a world. */
export type WorldConfig = z.output<typeof worldSchema>;

type Sections = Omit<WorldConfig, 'projects'>;

/** What exists before any call is made. Without a list of projects, every project exists. */
export type World = Pick<WorldConfig, 'projects'> & {
  [Name in keyof Sections]-?: Required<NonNullable<Sections[Name]>>;
};

/** Each setting that a configuration gives replaces the built-in one whole. */
export function buildWorld(config: WorldConfig): World {
  const sections = Object.entries(builtInWorld()).map(([name, settings]) => [
    name,
    { ...settings, ...config[name as keyof Sections] },
  ]);
  return { ...Object.fromEntries(sections), projects: config.projects } as World;
}
