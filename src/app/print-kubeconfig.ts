import type { ClusterCredentials } from '../api/generated/slipway.v1.ts';
import { locationOf, projectOf, shortName } from '../api/resource-name.ts';

const base64 = (pem = ''): string => Buffer.from(pem).toString('base64');

export function printKubeconfig({ name: cluster = '', server, ...keys }: ClusterCredentials): string {
  const name = ['slipway', projectOf(cluster), locationOf(cluster), shortName(cluster)].join('_');
  const user = { 'client-certificate-data': base64(keys.clientCertificate), 'client-key-data': base64(keys.clientKey) };
  const config = {
    apiVersion: 'v1',
    kind: 'Config',
    'current-context': name,
    clusters: [{ name, cluster: { server, 'certificate-authority-data': base64(keys.caCertificate) } }],
    users: [{ name, user }],
    contexts: [{ name, context: { cluster: name, user: name } }],
  };
  return `${JSON.stringify(config, null, 2)}\n`;
}
