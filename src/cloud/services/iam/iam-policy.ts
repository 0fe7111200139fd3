import { ApiError, hasCode, invalidField } from '../../../api/api-error.ts';
import type {
  google_iam_v1_Binding as Binding,
  google_iam_v1_GetIamPolicyRequest as GetRequest,
  google_iam_v1_Policy as Policy,
  google_iam_v1_SetIamPolicyRequest as SetRequest,
  google_iam_v1_TestIamPermissionsRequest as TestRequest,
} from '../../../api/generated/iam.v1.ts';
import type { Context } from '../../kernel/context.ts';
import { digest } from '../../kernel/ids.ts';
import { parseMask } from '../../kernel/methods/apply-mask.ts';
import { etagOf } from '../../kernel/methods/etag.ts';
import type { Handler } from '../../kernel/service.ts';
import { defineCollection } from '../../kernel/store/collection.ts';
import { normalBindings } from './normal-bindings.ts';

const policies = defineCollection<Policy>({ id: 'iam/policies', noun: 'policy' });

/** What Google gives for a policy that has never been set. */
const UNSET: Policy = { etag: 'ACAB' };
const VERSION_WITH_CONDITIONS = 3;

export interface PolicyHandlers {
  get: Handler<GetRequest, Policy>;
  set: Handler<SetRequest, Policy>;
  test: Handler<TestRequest, { permissions?: string[] }>;
}

export interface PolicyRules {
  /** Refuses `allUsers` and `allAuthenticatedUsers`. */
  neverPublic?: boolean;
}

const hasConditions = ({ bindings = [] }: Policy): boolean => bindings.some(({ condition }) => condition);

function checkVersion(field: string, version = 0): void {
  if (![0, 1, VERSION_WITH_CONDITIONS].includes(version))
    throw invalidField(field, `must be 0, 1 or 3, not ${version}`);
}

/** A client that knows no conditions sees a conditional role under a name that it will not mistake for the plain one. */
function withoutCondition({ role, members, condition }: Binding): Binding {
  return { role: condition ? `${role}_withcond_${digest(JSON.stringify(condition)).slice(0, 20)}` : role, members };
}

function nextPolicy(current: Policy, { policy, updateMask }: SetRequest, rules: PolicyRules): Policy {
  if (!policy) throw invalidField('policy', 'is required');
  checkVersion('policy.version', policy.version);
  if (policy.etag && policy.etag !== current.etag) {
    throw new ApiError(
      'ABORTED',
      'There were concurrent policy changes. Please retry the whole read-modify-write with exponential backoff.',
    );
  }
  if (policy.version !== VERSION_WITH_CONDITIONS && (hasConditions(policy) || (policy.etag && hasConditions(current))))
    throw invalidField('policy.version', 'must be 3 to set or change a policy that has conditions');
  const paths = parseMask({ api: 'iam.v1', type: 'google.iam.v1.Policy' }, updateMask || 'bindings');
  const from = (field: keyof Policy): Policy => (paths.some(({ keys }) => keys[0] === field) ? policy : current);
  const next = {
    bindings: normalBindings(from('bindings').bindings, rules.neverPublic),
    auditConfigs: from('auditConfigs').auditConfigs,
  };
  return { ...next, version: hasConditions(next) ? VERSION_WITH_CONDITIONS : 1, etag: etagOf([current.etag, next]) };
}

/** Every caller may do everything, so it holds all the permissions that it asks about. */
function grantPermissions({ permissions = [] }: TestRequest): { permissions: string[] } {
  const wildcard = permissions.find((permission) => permission.includes('*'));
  if (wildcard) throw invalidField('permissions', `"${wildcard}" has a wildcard, which is not allowed`);
  return { permissions };
}

/**
 * The three IAM methods of a resource. Policies are stored and checked, never enforced. `locate` gives the key that a
 * resource's policy is kept under, usually from `keyOf`, and throws NOT_FOUND if there is no such resource.
 */
export function policyHandlers(
  locate: (cloud: Context, resource: string) => string,
  rules: PolicyRules = {},
): PolicyHandlers {
  return {
    get(cloud, { resource = '', options }) {
      checkVersion('options.requestedPolicyVersion', options?.requestedPolicyVersion);
      const policy = cloud.store.get(policies, locate(cloud, resource)) ?? UNSET;
      if (options?.requestedPolicyVersion === VERSION_WITH_CONDITIONS || !hasConditions(policy)) return policy;
      return { ...policy, version: 1, bindings: policy.bindings?.map(withoutCondition) };
    },
    set(cloud, request) {
      const key = locate(cloud, request.resource ?? '');
      const policy = nextPolicy(cloud.store.get(policies, key) ?? UNSET, request, rules);
      cloud.store.put(policies, key, policy);
      return policy;
    },
    test(cloud, request) {
      try {
        locate(cloud, request.resource ?? '');
      } catch (error) {
        if (hasCode(error, 'NOT_FOUND')) return {};
        throw error;
      }
      return grantPermissions(request);
    },
  };
}

/** Call it when a resource goes, so that a later one of the same name does not inherit its policy. */
export function deletePolicy(cloud: Context, key: string): void {
  cloud.store.delete(policies, key);
}
