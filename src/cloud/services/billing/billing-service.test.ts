import { expect, test } from 'vitest';
import { expectRefusal, testCloud } from '../../../../test/support/test-cloud.ts';

const BILLING = 'cloudbilling.v1/CloudBilling';
const ACCOUNT = 'billingAccounts/012345-567890-ABCDEF';

test('billing is enabled for as long as a project is linked to an account', async () => {
  const cloud = testCloud();
  const name = 'projects/123456789012';
  const link = (billingAccountName: string) =>
    cloud.call(`${BILLING}.UpdateProjectBillingInfo`, { name, projectBillingInfo: { billingAccountName } });
  const linked = () => cloud.call(`${BILLING}.ListProjectBillingInfo`, { name: ACCOUNT });
  const unlinked = { name: 'projects/demo-project/billingInfo', projectId: 'demo-project' };
  expect(await cloud.call(`${BILLING}.GetProjectBillingInfo`, { name })).toEqual(unlinked);
  await expectRefusal(link('012345-567890-ABCDEF'), 'INVALID_ARGUMENT', 'billingAccounts/');
  await link(ACCOUNT);
  expect(await linked()).toEqual({
    projectBillingInfo: [{ ...unlinked, billingAccountName: ACCOUNT, billingEnabled: true }],
  });
  expect(await link('')).toEqual(unlinked);
  expect(await linked()).toEqual({});
});
