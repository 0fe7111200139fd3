import { expect, test } from 'vitest';
import { testCompute, ZONE } from '../support/compute-fixtures.ts';
import { realClients } from '../support/real-clients.ts';

test('gcloud manages instances in batches, an unmanaged group and a managed one', async () => {
  const { url, names } = await testCompute();
  const client = await realClients().pointAt(url);
  const compute = (words: string) => client('gcloud', 'compute', ...words.split(' '));
  const zonal = (words: string) => compute(`${words} --zone=us-central1-a`);

  await zonal('instances create one two --machine-type=e2-small');
  await zonal('instance-groups unmanaged create pair');
  await zonal('instance-groups unmanaged add-instances pair --instances=one,two');
  await zonal('instance-groups set-named-ports pair --named-ports=http:80');
  await zonal('instances stop one');
  expect(await zonal('instance-groups list-instances pair --format=value(instance.basename(),status)')).toBe(
    'one\tTERMINATED\ntwo\tRUNNING',
  );
  expect(await compute('instances list two --zones=us-central1-a --format=value(networkInterfaces[0].networkIP)')).toBe(
    '10.128.0.3',
  );

  await compute('instance-templates create web');
  await zonal('instance-groups managed create fleet --template=web --size=2');
  await zonal('instance-groups managed resize fleet --size=3');
  expect(await zonal('instance-groups managed list-instances fleet --format=value(instanceStatus)')).toBe(
    'RUNNING\nRUNNING\nRUNNING',
  );
  expect(await compute('instance-groups list --format=value(name,isManaged,size)')).toBe('fleet\tYes\t3\npair\tNo\t2');

  await zonal('instance-groups managed delete fleet');
  await zonal('instances delete one two');
  expect(await names(`${ZONE}/instances`)).toEqual([]);
});
