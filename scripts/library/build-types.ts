import { execFileSync } from 'node:child_process';
import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { kindNames, loadKinds } from '../../src/connector/kinds/registry.ts';
import { manifestSchemas } from './manifest-schema.ts';
import { printJsonSchema } from './print-json-schema.ts';
import { printKindTypes } from './print-kind-types.ts';

/** Writes the kinds' types and JSON Schema, and the declarations of the package's exports. It needs the APIs' tables. */
export async function buildTypes(): Promise<void> {
  const schemas = manifestSchemas([...(await loadKinds(kindNames())).values()]);
  mkdirSync('src/app/generated', { recursive: true });
  writeFileSync('src/app/generated/kinds.ts', printKindTypes(schemas));
  writeFileSync('dist/manifest.schema.json', printJsonSchema(schemas));
  rmSync('dist/types', { recursive: true, force: true });
  execFileSync('node_modules/.bin/tsc', ['--project', 'scripts/library/tsconfig.declarations.json'], {
    stdio: 'inherit',
  });
}
