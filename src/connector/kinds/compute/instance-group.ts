import { allPages } from '../../../api/all-pages.ts';
import type { Transport } from '../../../api/transport.ts';
import type { Identity } from '../identity.ts';
import { call, defineKind } from '../kind.ts';
import { computeKind, inZone, observed } from './compute-kind.ts';
import { instanceReference, networkReference } from './compute-references.ts';
import { missingFrom } from './missing-from.ts';

const at = (identity: Identity): object => ({ ...inZone(identity), instanceGroup: identity.id });

async function readMembers(identity: Identity, transport: Transport): Promise<string[]> {
  const pages = await allPages((pageToken) =>
    transport.call('compute.beta/InstanceGroups.ListInstances', {
      ...at(identity),
      instanceGroupsListInstancesRequestResource: { instanceState: 'ALL' },
      pageToken,
    }),
  );
  return pages.flatMap(({ items = [] }) => items.map(({ instance }) => instance!));
}

export const instanceGroup = defineKind({
  ...computeKind,
  kind: 'ComputeInstanceGroup',
  name: 'projects/{project}/zones/{location}/instanceGroups/{id}',
  get: 'compute.beta/InstanceGroups.Get',
  spec: {
    zone: { identity: 'location', required: true },
    description: {},
    instances: { virtual: true, ref: instanceReference, list: true, set: true },
    namedPort: { api: 'namedPorts', set: true, fields: { '{name,port}': { required: true } } },
    networkRef: { ref: networkReference },
  },
  status: { '{selfLink,size}': {}, ...observed('fingerprint,network,size,subnetwork') },

  async read({ identity }, transport) {
    const live = await transport.call('compute.beta/InstanceGroups.Get', at(identity));
    return live.size ? { ...live, instances: await readMembers(identity, transport) } : { ...live, size: 0 };
  },
  // A group is created empty, and the first update then gives it its members.
  create: ({ identity, body }) =>
    call('compute.beta/InstanceGroups.Insert', {
      ...inZone(identity),
      instanceGroupResource: { ...body, name: identity.id },
    }),
  updates: [
    {
      fields: ['instances'],
      call({ identity, spec, live }) {
        const [wanted, had] = [spec.instances as string[], live.instances as string[] | undefined];
        const members = (links: string[]): object => ({ instances: links.map((instance) => ({ instance })) });
        const unwanted = missingFrom(wanted, had);
        // Members leave first, as a group that has been emptied may take others from another subnetwork.
        return unwanted.length
          ? call('compute.beta/InstanceGroups.RemoveInstances', {
              ...at(identity),
              instanceGroupsRemoveInstancesRequestResource: members(unwanted),
            })
          : call('compute.beta/InstanceGroups.AddInstances', {
              ...at(identity),
              instanceGroupsAddInstancesRequestResource: members(missingFrom(had, wanted)),
            });
      },
    },
    {
      fields: ['namedPort'],
      call: ({ identity, body: { namedPorts }, live: { fingerprint } }) =>
        call('compute.beta/InstanceGroups.SetNamedPorts', {
          ...at(identity),
          instanceGroupsSetNamedPortsRequestResource: { namedPorts, fingerprint },
        }),
    },
  ],
  delete: ({ identity }) => call('compute.beta/InstanceGroups.Delete', at(identity)),

  prepare({ spec, identity }, report) {
    const stranger = (spec.instances as (string | undefined)[] | undefined)?.find(
      (member) => member && !member.includes(`/zones/${identity.location}/instances/`),
    );
    if (stranger) report('instances', `has ${stranger}, which is not an instance in ${identity.location}`);
  },
  exporting: {
    reads: {},
    madeBy({ live: { name = '', description = '' } }) {
      if (/^(gk[e3]-.+-grp|k8s-ig--.+)$/.test(name)) return 'GKE';
      return description.startsWith('This instance group is controlled by') ? 'a managed instance group' : undefined;
    },
  },
});
