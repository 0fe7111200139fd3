import { ApiError } from '../../../api/api-error.ts';
import type { Address, Firewall, Image, Route, Router } from '../../../api/generated/compute.beta.ts';
import { isObject } from '../../../api/json.ts';
import { parseAddress, parseCidr } from '../../../api/ip-range.ts';
import type { Context } from '../../kernel/context.ts';
import { checkImmutable } from '../../kernel/methods/check-fields.ts';
import { isImageProject } from './catalogue/public-images.ts';
import { checkBetween, checkDistinct, checkName, checkOneOf } from './conventions/checks.ts';
import { inUse, invalidValue, required } from './conventions/errors.ts';
import type { Stored } from './conventions/identity.ts';
import {
  addresses,
  disks,
  firewalls,
  images,
  instances,
  type Kind,
  networks,
  routers,
  routes,
  subnetworks,
} from './conventions/kinds.ts';
import { linkTo, pathOf, projectIn, referencePath } from './conventions/links.ts';
import { type ResourceApi, setLabels } from './conventions/resource-api.ts';
import { get, referenced, remove, save } from './conventions/resources.ts';
import { sourceImage } from './machines/source-image.ts';
import { reservedBlock } from './networking/address-keys.ts';
import { release } from './networking/address-space.ts';
import { addressUsers, reserve } from './networking/addresses.ts';

/** A kind that is stored, with its references checked, and that makes nothing else happen. */
interface StoredKind<T> extends Omit<ResourceApi<T>, 'insert' | 'update'> {
  /** What each field refers to, by a dotted path that passes through lists. */
  references: Record<string, Kind<object>>;
  defaults?: T;
  /** Checks a resource, and gives the fields to add to it. */
  complete: (cloud: Context, resource: Stored<T>) => T;
  /** Given for a kind that can be changed: the fields that cannot. */
  fixed?: string[];
}

/** Replaces each reference at a path with the link of what it names. */
function resolveAt(value: unknown, [key, ...rest]: string[], resolve: (text: string) => string): unknown {
  if (Array.isArray(value)) return value.map((item) => resolveAt(item, key ? [key, ...rest] : [], resolve));
  if (key && isObject(value)) return { ...value, [key]: resolveAt(value[key], rest, resolve) };
  return typeof value === 'string' ? resolve(value) : value;
}

function storedApi<T extends object>({ references, defaults, complete, fixed, ...api }: StoredKind<T>): ResourceApi<T> {
  function completed(cloud: Context, draft: Stored<T>): Stored<T> {
    let resource = { ...defaults, ...draft };
    for (const [path, kind] of Object.entries(references)) {
      const resolve = (text: string): string =>
        referenced(cloud, kind, draft.selfLink, `resource.${path}`, text).selfLink;
      resource = resolveAt(resource, path.split('.'), resolve) as typeof resource;
    }
    return { ...resource, ...complete(cloud, resource) };
  }
  function update(cloud: Context, changed: Stored<T>, current: Stored<T>): void {
    const resource = completed(cloud, changed);
    checkImmutable(current, resource, fixed!);
    save(cloud, api.kind, resource);
  }
  return { ...api, insert: (cloud, draft) => save(cloud, api.kind, completed(cloud, draft)), ...(fixed && { update }) };
}

function checkRanges(field: string, ranges: string[] = []): void {
  for (const range of ranges)
    if (!(parseCidr(range) ?? parseAddress(range)))
      throw invalidValue(field, range, 'Must be an IP address or a CIDR range.');
}

const DEFAULT_NETWORK = 'global/networks/default';

export const firewallApi = storedApi<Firewall>({
  kind: firewalls,
  services: { Firewalls: 'global' },
  references: { network: networks },
  defaults: { network: DEFAULT_NETWORK, description: '', direction: 'INGRESS', priority: 1000, disabled: false },
  fixed: ['network', 'direction'],
  complete(_cloud, { allowed, denied, direction, priority, logConfig, ...rule }) {
    if (!allowed === !denied)
      throw invalidValue('resource.allowed', '', 'Exactly one of allowed or denied must be specified.');
    checkOneOf('resource.direction', direction, ['INGRESS', 'EGRESS']);
    checkBetween('resource.priority', priority, 0, 65_535);
    checkRanges('resource.sourceRanges', rule.sourceRanges);
    checkRanges('resource.destinationRanges', rule.destinationRanges);
    const everywhere = ['0.0.0.0/0'];
    const hasSource = rule.sourceRanges ?? rule.sourceTags ?? rule.sourceServiceAccounts;
    return {
      logConfig: { enable: false, ...(logConfig?.enable && { metadata: 'INCLUDE_ALL_METADATA', ...logConfig }) },
      ...(direction === 'INGRESS' && !hasSource && { sourceRanges: everywhere }),
      ...(direction === 'EGRESS' && !rule.destinationRanges && { destinationRanges: everywhere }),
    };
  },
});

export const routeApi = storedApi<Route>({
  kind: routes,
  services: { Routes: 'global' },
  references: { network: networks, nextHopInstance: instances },
  defaults: { network: DEFAULT_NETWORK, priority: 1000 },
  complete(cloud, route) {
    checkRanges('resource.destRange', [required('resource.destRange', route.destRange)]);
    checkBetween('resource.priority', route.priority, 0, 65_535);
    const { nextHopGateway, nextHopInstance, nextHopIp, nextHopIlb, nextHopVpnTunnel, selfLink } = route;
    if (!(nextHopGateway ?? nextHopInstance ?? nextHopIp ?? nextHopIlb ?? nextHopVpnTunnel))
      throw invalidValue('resource', '', 'A route needs a next hop.');
    const gateway =
      nextHopGateway && referencePath(cloud, selfLink, 'gateways', 'resource.nextHopGateway', nextHopGateway);
    return { nextHopGateway: gateway && linkTo(gateway) };
  },
});

export const routerApi = storedApi<Router>({
  kind: routers,
  services: { Routers: 'regions' },
  references: {
    network: networks,
    'nats.natIps': addresses,
    'nats.drainNatIps': addresses,
    'nats.subnetworks.name': subnetworks,
  },
  defaults: { encryptedInterconnectRouter: false },
  fixed: ['network'],
  complete(_cloud, { network, nccGateway, nats, bgp, md5AuthenticationKeys }) {
    required('resource.network', network ?? nccGateway);
    checkDistinct(
      'resource.nats.name',
      nats?.map(({ name }, at) => checkName(`resource.nats[${at}].name`, name)) ?? [],
    );
    return {
      bgp: bgp && { advertiseMode: 'DEFAULT', keepaliveInterval: 20, ...bgp },
      nats: nats?.map((nat) => ({
        type: 'PUBLIC',
        endpointTypes: ['ENDPOINT_TYPE_VM'],
        enableEndpointIndependentMapping: false,
        ...nat,
      })),
      md5AuthenticationKeys: md5AuthenticationKeys?.map(({ name }) => ({ name })),
    };
  },
});

export const addressApi = storedApi<Address>({
  kind: addresses,
  services: { GlobalAddresses: 'global', Addresses: 'regions' },
  references: { network: networks },
  defaults: { description: '' },
  complete: reserve,
  view(cloud, address) {
    const users = addressUsers(cloud, address);
    return { users, status: users.length ? 'IN_USE' : 'RESERVED' };
  },
  checkDelete(cloud, address) {
    const [user] = addressUsers(cloud, address);
    if (user) throw inUse(addresses.noun, pathOf(address.selfLink), pathOf(user));
  },
  delete(cloud, address) {
    const held = reservedBlock(address);
    remove(cloud, addresses, address.selfLink);
    if (held) release(cloud, held);
  },
  changes: { SetLabels: setLabels },
});

function checkCustom({ selfLink }: Stored<Image>): void {
  if (!isImageProject(projectIn(selfLink))) return;
  throw new ApiError('PERMISSION_DENIED', `The images of '${projectIn(selfLink)}' are public, and cannot be changed`);
}

export const imageApi = storedApi<Image>({
  kind: images,
  services: { Images: 'global' },
  references: { sourceDisk: disks },
  defaults: { sourceType: 'RAW', storageLocations: ['us'] },
  outputs: ['sourceDiskId', 'sourceImageId', 'archiveSizeBytes', 'deprecated'],
  complete(cloud, image) {
    checkCustom(image);
    required('resource.sourceDisk', image.sourceDisk ?? image.sourceImage ?? image.sourceSnapshot ?? image.rawDisk);
    const disk = image.sourceDisk ? get(cloud, disks, image.sourceDisk) : undefined;
    const parent = image.sourceImage ? sourceImage(cloud, image.selfLink, image.sourceImage) : undefined;
    return {
      status: 'READY',
      diskSizeGb: image.diskSizeGb ?? disk?.sizeGb ?? parent?.diskSizeGb ?? '10',
      sourceDiskId: disk?.id,
      sourceImage: parent?.selfLink,
      sourceImageId: parent?.id,
    };
  },
  checkDelete: (_cloud, image) => checkCustom(image),
  changes: {
    SetLabels(cloud, image, body: Image) {
      checkCustom(image);
      setLabels(cloud, image, body);
    },
    Patch(_cloud, image, patch: Image) {
      checkCustom(image);
      for (const field of ['family', 'description'] as const)
        if (field in patch) image[field] = patch[field] ?? undefined;
    },
    Deprecate(_cloud, image, status: NonNullable<Image['deprecated']>) {
      checkCustom(image);
      image.deprecated = (status.state ?? 'ACTIVE') === 'ACTIVE' ? undefined : status;
    },
  },
});
