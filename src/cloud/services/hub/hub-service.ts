import { longRunningOperations } from '../../kernel/operations/long-running.ts';
import { defineService, type Service } from '../../kernel/service.ts';
import { keyOf } from '../../kernel/store/collection.ts';
import { policyHandlers } from '../iam/iam-policy.ts';
import { memberships } from './fleet-membership.ts';
import { membershipMethods } from './membership-methods.ts';

const policy = policyHandlers((cloud, name) => keyOf(memberships, cloud.store.require(memberships, name).name));

/** The two versions have the same methods under different service names. */
function hubVersion(api: 'gkehub.v1' | 'gkehub.v1beta1', service: 'GkeHub' | 'GkeHubMembershipService'): Service {
  const operations = longRunningOperations(api);
  const methods = membershipMethods({ api, type: 'Membership' }, operations);
  return defineService({
    api,
    requestIds: operations.requestIds,
    handlers: {
      [`${service}.GetMembership`]: methods.get,
      [`${service}.ListMemberships`]: methods.list,
      [`${service}.CreateMembership`]: methods.create,
      [`${service}.UpdateMembership`]: methods.update,
      [`${service}.DeleteMembership`]: methods.delete,
      'IAMPolicy.GetIamPolicy': policy.get,
      'IAMPolicy.SetIamPolicy': policy.set,
      'IAMPolicy.TestIamPermissions': policy.test,
      ...operations.handlers,
    },
  });
}

export const hubServices: Service[] = [
  { ...hubVersion('gkehub.v1', 'GkeHub'), subsets: ['gkehub.v1beta'] },
  hubVersion('gkehub.v1beta1', 'GkeHubMembershipService'),
];
