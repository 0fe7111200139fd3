import { invalidField } from '../../../api/api-error.ts';
import type { ProjectBillingInfo } from '../../../api/generated/cloudbilling.v1.ts';
import { projectOf, shortName } from '../../../api/resource-name.ts';
import type { Context } from '../../kernel/context.ts';
import { fromItems, listPage } from '../../kernel/methods/list-page.ts';
import { usersIn } from '../../kernel/references.ts';
import { defineService } from '../../kernel/service.ts';
import { defineCollection } from '../../kernel/store/collection.ts';
import { policyHandlers } from '../iam/iam-policy.ts';

const api = 'cloudbilling.v1';

const accountKey = (name: string): string => `billing-account:${name}`;

/** By project id, for the projects that have an account. */
export const links = defineCollection<ProjectBillingInfo>({
  id: 'billing/links',
  noun: 'billing info',
  uses: ({ billingAccountName = '' }) => [accountKey(billingAccountName)],
});

function billingInfo(cloud: Context, projectId: string): ProjectBillingInfo {
  return cloud.store.get(links, projectId) ?? { name: `projects/${projectId}/billingInfo`, projectId };
}

const policy = policyHandlers((_cloud, name) => accountKey(name), { neverPublic: true });

/** Every billing account exists and is open. Nothing is charged, and a project works without one. */
export const billingService = defineService({
  api,
  handlers: {
    'CloudBilling.GetBillingAccount': (_cloud, { name = '' }) => ({ name, open: true, displayName: shortName(name) }),
    'CloudBilling.GetProjectBillingInfo': (cloud, { name = '' }) => billingInfo(cloud, projectOf(name)),
    'CloudBilling.UpdateProjectBillingInfo'(cloud, { name = '', projectBillingInfo }) {
      const projectId = projectOf(name);
      const billingAccountName = projectBillingInfo?.billingAccountName;
      if (!billingAccountName) cloud.store.delete(links, projectId);
      else if (/^billingAccounts\/[\w-]+$/.test(billingAccountName))
        cloud.store.put(links, projectId, {
          ...billingInfo(cloud, projectId),
          billingAccountName,
          billingEnabled: true,
        });
      else {
        throw invalidField(
          'projectBillingInfo.billingAccountName',
          `"${billingAccountName}" must have the form billingAccounts/012345-567890-ABCDEF`,
        );
      }
      return billingInfo(cloud, projectId);
    },
    'CloudBilling.ListProjectBillingInfo'(cloud, request) {
      const source = fromItems(usersIn(cloud, links, accountKey(request.name ?? '')));
      const { items, nextPageToken } = listPage({ api, type: 'ProjectBillingInfo' }, request, source, {
        defaultSize: 100,
        maxSize: 100,
      });
      return { projectBillingInfo: items, nextPageToken };
    },
    'CloudBilling.GetIamPolicy': policy.get,
    'CloudBilling.SetIamPolicy': policy.set,
    'CloudBilling.TestIamPermissions': policy.test,
  },
});
