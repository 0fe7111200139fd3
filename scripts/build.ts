import { bundle } from './bundle.ts';
import { buildSchemas } from './schemas/build-schemas.ts';

buildSchemas();
await bundle();
