import { type KubernetesRuntime, kubernetesRuntime } from '../runtime/kubernetes-runtime.ts';
import { checkToken } from '../server/access.ts';
import { readAccessToken } from '../server/proxy/access-token.ts';

const DEFAULT_MAX_CLUSTERS = 8;
const TRIAL_USER = 'user@example.com';

/** The server's own token if it has one. If not, the one that trials are given, or one from its token endpoint. */
function userOfCloudToken(token: string, serverToken: string | undefined): string | undefined {
  if (!checkToken(token, serverToken ?? 'slipway')) return TRIAL_USER;
  const issued = serverToken === undefined ? readAccessToken(`Bearer ${token}`) : undefined;
  return issued && issued.expiresAt > Date.now() ? issued.email : undefined;
}

export function openRuntime(
  { data, maxClusters = DEFAULT_MAX_CLUSTERS }: { data?: string | undefined; maxClusters?: number | undefined },
  serverToken: () => string | undefined,
): Promise<KubernetesRuntime> {
  return kubernetesRuntime({
    data,
    maxClusters,
    userOfCloudToken: (token) => userOfCloudToken(token, serverToken()),
    warn: (message) => console.error(message),
  });
}
