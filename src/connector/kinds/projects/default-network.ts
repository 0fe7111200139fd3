import { allPages } from '../../../api/all-pages.ts';
import { type Call, call, type LiveContext } from '../kind.ts';

/** The next call toward a project with no `default` network. Compute makes that network when it is enabled. */
export async function deleteDefaultNetwork({ identity, transport }: LiveContext<object>): Promise<Call | undefined> {
  const { project } = identity;
  const name = `projects/${project}/services/compute.googleapis.com`;
  const { state } = await transport.call('serviceusage.v1/ServiceUsage.GetService', { name });
  if (state !== 'ENABLED') return call('serviceusage.v1/ServiceUsage.EnableService', { name });

  const { items: [network] = [] } = await transport.call('compute.beta/Networks.List', {
    project,
    filter: 'name = default',
  });
  if (!network) return undefined;
  const pages = await allPages((pageToken) => transport.call('compute.beta/Firewalls.List', { project, pageToken }));
  const firewall = pages.flatMap(({ items = [] }) => items).find((rule) => rule.network === network.selfLink);
  return firewall
    ? call('compute.beta/Firewalls.Delete', { project, firewall: firewall.name })
    : call('compute.beta/Networks.Delete', { project, network: 'default' });
}
