import type { Disk, Instance, InstanceProperties, Subnetwork } from '../../../api/generated/compute.beta.ts';
import { relativeName } from '../../../api/resource-name.ts';
import type { Neighbours } from '../kind.ts';

/** GKE ends the names of the subnetworks and ranges that it makes with part of the cluster's id. */
export const isNamedByGke = (name = ''): boolean => /^gk[e3]-.+-[0-9a-f]{8}(-pe-subnet)?$/.test(name);

const hasGkeLabel = (labels: object = {}): boolean => Object.keys(labels).some((key) => /^goog-(gke|k8s)-/.test(key));

/** What made an instance or a template, if no person did. */
export function makerOfMachine({
  labels,
  metadata,
}: Pick<InstanceProperties, 'labels' | 'metadata'> = {}): string | undefined {
  const has = (key: string): boolean => metadata?.items?.some((item) => item.key === key) ?? false;
  if (hasGkeLabel(labels) || has('kube-env')) return 'GKE';
  return has('created-by') ? 'a managed instance group' : undefined;
}

export function makerOfDisk({ labels, users = [], selfLink }: Disk, neighbours: Neighbours): string | undefined {
  if (hasGkeLabel(labels)) return 'GKE';
  const user: Instance = neighbours('ComputeInstance', relativeName(users[0] ?? '')) ?? {};
  const goesWithUser = user.disks?.some(({ source, autoDelete }) => source === selfLink && autoDelete);
  return goesWithUser ? makerOfMachine(user) : undefined;
}

/** An automatic subnetwork counts as its network's until someone changes it. */
export function makerOfSubnetwork(subnet: Subnetwork, neighbours: Neighbours): string | undefined {
  if (isNamedByGke(subnet.name)) return 'GKE';
  const network = neighbours('ComputeNetwork', relativeName(subnet.network ?? ''));
  const changed =
    subnet.privateIpGoogleAccess ||
    subnet.logConfig ||
    !subnet.ipCidrRange?.endsWith('/20') ||
    subnet.secondaryIpRanges?.some(({ rangeName }) => !isNamedByGke(rangeName));
  return network?.autoCreateSubnetworks && network.name === subnet.name && !changed ? 'its network' : undefined;
}
