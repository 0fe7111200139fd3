import { expect, test } from 'vitest';
import { CLUSTER, PARENT } from '../../../../test/support/bare-metal-fixtures.ts';
import { IN_FULL } from '../../../../test/support/bare-metal-in-full.ts';
import { testServer } from '../../../../test/support/test-cloud.ts';
import type { JsonObject } from '../../../api/json.ts';
import { fieldsOf, loadSchema } from '../../../api/schema.ts';

/** The writable fields that none of the messages has. */
function unset(type: string, messages: JsonObject[], prefix = ''): string[] {
  return fieldsOf(loadSchema('gkeonprem.v1'), type).flatMap(({ name, type: kind, of, outputOnly }) => {
    const values = messages.flatMap((message) => message[name] ?? []) as JsonObject[];
    if (outputOnly) return [];
    if (!values.length) return [prefix + name];
    return kind === 'message' ? unset(of!, values, `${prefix}${name}.`) : [];
  });
}

test('every writable field comes back over REST as it was sent, with its type', async () => {
  const { rest } = await testServer();
  for (const [type, bodies] of Object.entries(IN_FULL)) {
    expect(unset(type, Object.values(bodies))).toEqual(['name']);
    const collection = `/gkeonprem/v1/${type === 'BareMetalNodePool' ? CLUSTER : PARENT}/b${type.slice(1)}s`;
    for (const [id, body] of Object.entries(bodies)) {
      expect((await rest('POST', `${collection}?b${type.slice(1)}Id=${id}`, body)).body.response).toMatchObject(body);
      const { body: read } = await rest('GET', `${collection}/${id}`);
      expect(read).toMatchObject(body);
      expect((await rest('PATCH', `${collection}/${id}?updateMask=*`, read)).body.response).toMatchObject(body);
    }
  }
});
