import { ApiError } from '../../../api/api-error.ts';
import type {
  GenerateAccessTokenRequest,
  GenerateAccessTokenResponse,
  GenerateOfflineCredentialRequest,
  GenerateOfflineCredentialResponse,
} from '../../../api/generated/edgecontainer.v1.ts';
import { toTimestamp } from '../../../api/time.ts';
import { validUntil } from '../../fleet/authority.ts';
import { issueClusterToken } from '../../fleet/cluster-tokens.ts';
import { authorityOf } from '../../fleet/control-planes.ts';
import type { Context } from '../../kernel/context.ts';
import type { PreparedHandler } from '../../kernel/service.ts';
import { clusterKey, clusters } from './collections.ts';

const TOKEN_MS = 3_600_000;
const OFFLINE_CREDENTIAL_MS = 7 * 86_400_000;

export function generateAccessToken(
  cloud: Context,
  { cluster = '' }: GenerateAccessTokenRequest,
): GenerateAccessTokenResponse {
  const user = cloud.store.require(clusters, cluster).authorization!.adminUsers!.username!;
  const expiry = cloud.now + TOKEN_MS;
  return { accessToken: issueClusterToken(cloud, clusterKey(cluster), user, expiry), expireTime: toTimestamp(expiry) };
}

/** The credential is for the cluster's admin user, since Slipway does not know who is calling. */
export const generateOfflineCredential: PreparedHandler<
  GenerateOfflineCredentialRequest,
  GenerateOfflineCredentialResponse,
  GenerateOfflineCredentialResponse
> = {
  async prepare(access, { cluster: name = '' }) {
    const { authority, userId, expiry } = access.run((cloud) => {
      const { controlPlane, authorization } = cloud.store.require(clusters, name);
      if (!controlPlane?.local)
        throw new ApiError(
          'FAILED_PRECONDITION',
          `${name} has a remote control plane, and offline credentials are for local ones`,
        );
      return {
        authority: authorityOf(cloud, clusterKey(name)),
        userId: authorization!.adminUsers!.username!,
        expiry: cloud.now + OFFLINE_CREDENTIAL_MS,
      };
    });
    const { issueClientCertificate } = await import('../../fleet/certificates.ts');
    const { certificate, key } = await issueClientCertificate(authority, userId, validUntil(expiry));
    return { clientCertificate: certificate, clientKey: key, userId, expireTime: toTimestamp(expiry) };
  },
  handle: (_cloud, _request, credential) => credential,
};
