import { expect, test } from 'vitest';
import { edgeCluster, edgePool } from '../../support/manifests.ts';
import { newNamespace, startOperator } from '../../support/operator-rig.ts';
import { rateLimited, simulatedGoogle } from '../../support/simulated-google.ts';

test('it converges across an expired token and a run of 429s', async () => {
  const [google, space] = await Promise.all([simulatedGoogle(), newNamespace()]);
  let attempts = 0;
  google.intercept = async (method, proceed) => {
    if (method === 'CreateCluster') google.expireTokens();
    if (method === 'CreateNodePool' && ++attempts <= 3) throw rateLimited();
    return proceed();
  };
  await startOperator(['--target', 'google', '--namespace', space.name], google.env);
  const pool = edgePool('tills');
  await space.create(edgeCluster('store'), pool);
  await space.reaches(pool, 'UpToDate');
  expect(attempts).toBe(4);
  expect(google.requests(/^POST \/token/)).toHaveLength(2);
  expect(google.requests(/^POST .*clusters$/)).toHaveLength(1);
});
