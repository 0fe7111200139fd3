import { X509Certificate } from 'node:crypto';
import type { Jwk } from '../../../../api/generated/container.v1beta1.ts';
import { digest } from '../../../kernel/ids.ts';
import type { StoredCluster } from '../stored.ts';

/** A modelled cluster issues no tokens, so the key of its certificate authority stands for the one that would sign them. */
export function signingKeys({ settings }: StoredCluster): Jwk[] {
  const certificate = Buffer.from(settings.masterAuth!.clusterCaCertificate!, 'base64');
  const key = new X509Certificate(certificate).publicKey.export({ format: 'jwk' });
  return [
    { ...key, use: 'sig', alg: key.kty === 'RSA' ? 'RS256' : 'ES256', kid: digest(JSON.stringify(key)).slice(0, 40) },
  ];
}
