import { getPath, sameJson } from '../../../../api/json.ts';
import { compareVersions } from '../../../fleet/versions.ts';
import { addressSet } from '../address-set.ts';
import { type Resource, typeOf, USER_CLUSTER } from '../resources.ts';
import { maxPodsOf } from '../with-defaults.ts';
import { loadBalancerKinds } from './check-load-balancer.ts';
import { ISLAND_MODE } from './check-network.ts';
import type { Findings } from './findings.ts';

const FIXED = [
  `${ISLAND_MODE}.podAddressCidrBlocks`,
  'loadBalancer.vipConfig.controlPlaneVip',
  'loadBalancer.vipConfig.ingressVip',
  'loadBalancer.portConfig.controlPlaneLoadBalancerPort',
];
const SERVICES = `${ISLAND_MODE}.serviceAddressCidrBlocks`;
const SERVICES_GROW_FROM = '1.15';

const show = (value: unknown): string => JSON.stringify(value) ?? 'nothing';
const fromTo = (old: unknown, now: unknown): string => `(from ${show(old)} to ${show(now)})`;

function checkServiceBlocks(before: Resource, after: Resource, findings: Findings): void {
  const [old, now] = [before, after].map(
    ({ networkConfig }) => networkConfig?.islandModeCidr?.serviceAddressCidrBlocks,
  );
  if (sameJson(old, now)) return;
  const canGrow =
    typeOf(after.name) === USER_CLUSTER && compareVersions(before.status!.version!, SERVICES_GROW_FROM) >= 0;
  const grown = (old ?? []).every(addressSet(now));
  if (!canGrow)
    findings.dispute(SERVICES, `can change only on user clusters from ${SERVICES_GROW_FROM} ${fromTo(old, now)}`);
  else if (!grown) findings.dispute(SERVICES, `can only grow ${fromTo(old, now)}`);
}

/** Checks a change against what a running cluster was built with. */
export function checkChanges(before: Resource, after: Resource, findings: Findings): void {
  for (const path of FIXED) {
    const [old, now] = [getPath(before, path), getPath(after, path)];
    if (!sameJson(old, now)) findings.dispute(path, `cannot be changed after creation ${fromTo(old, now)}`);
  }
  checkServiceBlocks(before, after, findings);
  const [oldKind, kind] = [before, after].map(({ loadBalancer }) => loadBalancerKinds(loadBalancer)[0]);
  if (oldKind !== kind)
    findings.dispute('loadBalancer', `its kind cannot be changed after creation ${fromTo(oldKind, kind)}`);
  const [oldPods, pods] = [before, after].map(maxPodsOf);
  if (oldPods !== pods)
    findings.warn('nodeConfig.maxPodsPerNode', `is documented as fixed at creation ${fromTo(oldPods, pods)}`);
}
