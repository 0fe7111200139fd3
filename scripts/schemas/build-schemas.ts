import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createFileRegistry } from '@bufbuild/protobuf';
import type { ApiSource } from '../../schemas/api-source.ts';
import { apis } from '../../schemas/apis.ts';
import type { ApiInfo } from '../../src/api/schema.ts';
import { hashFiles } from '../hash-files.ts';
import { applyOverlay } from './apply-overlay.ts';
import { compileProtos, pruneProtos } from './compile-protos.ts';
import { describeApi } from './describe-api.ts';
import { printIndex, printTypes } from './print-types.ts';

const TABLES = 'dist/schemas';
const TYPES = 'src/api/generated';
const STAMP = join(TYPES, 'inputs.sha256');
const ERROR_DETAILS = [
  'ErrorInfo',
  'BadRequest',
  'RequestInfo',
  'PreconditionFailure',
  'ResourceInfo',
  'RetryInfo',
  'QuotaFailure',
];

const filesOf = ({ files, mixins = [], overlay }: ApiSource): string[] => [
  ...files,
  ...mixins.map(({ file }) => file),
  ...(overlay ? [overlay] : []),
];

const grpcTypesOf = (api: ApiSource): string[] => [
  ...[...api.services, ...(api.packed ?? [])].map((name) => `${api.package}.${name}`),
  ...(api.mixins ?? []).map(({ service }) => service),
];

function infoOf({ id, grpc = true, errors = 'status', unknownFields = 'refuse' }: ApiSource): ApiInfo {
  return { id, service: id.split('.')[0]!, grpc, errors, unknownFields };
}

/** Compiles the protos into a table and types for each API, and one descriptor set for gRPC. */
export function buildSchemas(): void {
  const inputs = hashFiles(['node_modules/google-proto-files/package.json'], ['schemas', 'scripts/schemas']);
  if (existsSync(TABLES) && existsSync(STAMP) && readFileSync(STAMP, 'utf8') === inputs) return;

  const set = compileProtos([...apis.flatMap(filesOf), 'google/rpc/error_details.proto', 'google/rpc/status.proto']);
  for (const api of apis) {
    const overlay = set.file.find(({ name }) => name === api.overlay);
    if (overlay) applyOverlay(set, overlay, api.package);
  }
  set.file = set.file.filter(({ name }) => !name.startsWith('overlay/'));
  const registry = createFileRegistry(set);
  const schemas = apis.map((api) => describeApi(api, registry));

  for (const folder of [TABLES, TYPES]) {
    rmSync(folder, { recursive: true, force: true });
    mkdirSync(folder, { recursive: true });
  }
  for (const schema of schemas) {
    writeFileSync(join(TABLES, `${schema.id}.json`), JSON.stringify(schema));
    writeFileSync(join(TYPES, `${schema.id}.ts`), printTypes(schema));
  }
  writeFileSync(join(TABLES, 'index.json'), JSON.stringify(apis.map(infoOf)));
  writeFileSync(join(TYPES, 'index.ts'), printIndex(schemas));
  const grpcTypes = apis.filter((api) => infoOf(api).grpc).flatMap(grpcTypesOf);
  const errorTypes = ['Status', ...ERROR_DETAILS].map((name) => `google.rpc.${name}`);
  writeFileSync(join(TABLES, 'grpc.binpb'), pruneProtos(set, [...new Set([...grpcTypes, ...errorTypes])]));
  writeFileSync(STAMP, inputs);
}
