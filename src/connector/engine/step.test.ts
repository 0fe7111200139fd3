import { expect, test } from 'vitest';
import { testCloud } from '../../../test/support/test-cloud.ts';
import { serviceAccount } from '../kinds/iam/service-account.ts';
import { call } from '../kinds/kind.ts';
import { checkManifest } from '../manifests/check-manifest.ts';
import { linkManifests } from '../manifests/link-manifests.ts';
import { openSession } from './session.ts';
import { step } from './step.ts';

/** A service account with a secret, a reference to its own kind, and a follow-up to its creation. */
const kind = {
  ...serviceAccount,
  spec: {
    ...serviceAccount.spec,
    description: { secret: true },
    peerRef: { ref: { kind: 'IAMServiceAccount', canonical: (value) => value }, virtual: true },
  },
  create: (context) => ({ ...serviceAccount.create(context), followUps: ['disable it'] }),
  followUps: {
    'disable it': ({ name, live }) => (live.disabled ? undefined : call('iam.v1/IAM.DisableServiceAccount', { name })),
  },
};

function link(specs) {
  const faults = [];
  const report = (_path, message) => void faults.push(message);
  const entries = Object.entries(specs).map(([name, spec]) => {
    const manifest = checkManifest({ apiVersion: kind.apiVersion, metadata: { name }, spec }, kind, report);
    return [`IAMServiceAccount/${name}`, { manifest, report }];
  });
  const secrets = new Map([['Secret/vault', new Map([['word', 'swordfish']])]]);
  return {
    objects: linkManifests(
      { objects: new Map(entries), namespaces: new Map(), secrets, complete: true },
      'demo-project',
    ),
    faults,
  };
}

const fromVault = (key) => ({ description: { valueFrom: { secretKeyRef: { name: 'vault', key } } } });

test('a follow-up is remembered before the call that needs it, and survives a restart after every step', async () => {
  const cloud = testCloud();
  const [desired] = link({ 'a-robot': {} }).objects;
  const turns = [];
  do turns.push(await step(desired, JSON.parse(JSON.stringify(turns.at(-1)?.memory ?? {})), openSession(cloud)));
  while (turns.at(-1).outcome.type === 'wait');
  expect(turns.map(({ wrote, memory }) => [wrote ?? false, memory.followUps])).toEqual([
    [false, ['disable it']],
    [true, ['disable it']],
    [true, ['disable it']],
    [false, undefined],
  ]);
  expect(turns.at(-1)).toMatchObject({ outcome: { type: 'done' }, live: { disabled: true } });
  expect(turns.at(-1).memory).toEqual({ name: desired.name });
});

test('a Secret’s value is sent, and shown nowhere', async () => {
  const [desired] = link({ 'a-robot': fromVault('word') }).objects;
  const { plan, memory } = await step(desired, {}, openSession(testCloud()));
  expect(plan.next.request.serviceAccount.description).toBe('swordfish');
  expect(plan.changes).toEqual([{ path: 'spec.description', after: '(hidden)' }]);
  expect(JSON.stringify(memory)).not.toContain('swordfish');
});

test('a missing key of a Secret and a circle of references are refused', () => {
  expect(link({ a: fromVault('other') }).faults).toEqual(['names the key other, which Secret/vault lacks']);
  expect(link({ a: { peerRef: { name: 'b' } }, b: { peerRef: { name: 'a' } } }).faults).toEqual([
    'closes a circle: IAMServiceAccount/a -> IAMServiceAccount/b -> IAMServiceAccount/a',
  ]);
});
