import { DEMO_PROJECT } from './built-in-world.ts';
import type { World } from './world.ts';

/** The project to use where none is named. A world that lists its projects may lack the built-in one. */
export const firstProject = (world: World): string => world.projects?.[0]?.id ?? DEMO_PROJECT.id;
