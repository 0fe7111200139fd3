import { buildConsole } from './build-console.ts';
import { bundle } from './bundle.ts';
import { buildSchemas } from './schemas/build-schemas.ts';

buildSchemas();
// Imported only now, as the kinds read the tables that were just built.
const { buildTypes } = await import('./library/build-types.ts');
await buildTypes();
await bundle();
await buildConsole();
