import { readFileSync } from 'node:fs';
import { Ajv } from 'ajv';
import { expect, test } from 'vitest';
import { kindNames } from '../src/connector/kinds/registry.ts';
import { readDocuments } from '../src/connector/manifests/read-documents.ts';
import { edgePool } from './support/manifests.ts';

const schema = JSON.parse(readFileSync('dist/manifest.schema.json', 'utf8'));
const validate = new Ajv({ strictTypes: false }).compile(schema);

test('the schema has every kind, and takes the examples', async () => {
  expect(schema.properties.kind.enum).toEqual(expect.arrayContaining(kindNames()));
  const { documents } = await readDocuments(['examples/edge-cluster', 'examples/bare-metal-site']);
  expect(documents.length).toBeGreaterThan(3);
  for (const { value, file } of documents) expect(validate(value) || validate.errors, file).toBe(true);
});

test.each([
  ['an unknown field', edgePool('a', { nodeCuont: 1 })],
  ['a wrong type', edgePool('a', { nodeCount: 'two' })],
  ['a missing field', edgePool('a', { nodeLocation: undefined })],
  ['a reference in both forms', edgePool('a', { clusterRef: { name: 'a', external: 'a' } })],
  ['a misspelt policy', edgePool('a', {}, { annotations: { 'cnrm.cloud.google.com/deletion-policy': 'abandn' } })],
])('the schema refuses %s', (_, object) => {
  expect(validate(edgePool('a'))).toBe(true);
  expect(validate(object)).toBe(false);
});
