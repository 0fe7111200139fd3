import type { Subnetwork } from '../../../api/generated/compute.beta.ts';
import { contains, parseCidr } from '../../../api/ip-range.ts';
import { sameJson } from '../../../api/json.ts';
import { relativeName } from '../../../api/resource-name.ts';
import type { Identity } from '../identity.ts';
import { call, defineKind, type Update, type UpdateContext } from '../kind.ts';
import type { Reference } from '../reference.ts';
import { computeKind, inRegion, observed } from './compute-kind.ts';
import { networkReference } from './compute-references.ts';
import { isNamedByGke, makerOfSubnetwork } from './makers.ts';

const internalRangeReference: Reference = {
  kind: 'NetworkConnectivityInternalRange',
  canonical: (value) => relativeName(value).replace(/^projects\//, 'networkconnectivity.googleapis.com/projects/'),
};

const at = (identity: Identity): object => ({ ...inRegion(identity), subnetwork: identity.id });

/** The API takes one kind of change in each patch. */
function patch(fields: string[], change: (context: UpdateContext<Subnetwork>) => Subnetwork): Update<Subnetwork> {
  return {
    fields,
    call: (context) =>
      call('compute.beta/Subnetworks.Patch', {
        ...at(context.identity),
        subnetworkResource: { ...change(context), fingerprint: context.live.fingerprint },
      }),
  };
}

/** Ranges cannot be added and removed in one call, nor changed in place, so what has to go goes first. */
function nextRanges({ live, merged }: UpdateContext<Subnetwork>): Subnetwork {
  const [had, wanted] = [live.secondaryIpRanges ?? [], merged.secondaryIpRanges ?? []];
  const kept = had.filter((range) =>
    wanted.some(({ rangeName, ipCidrRange = range.ipCidrRange }) =>
      sameJson([rangeName, ipCidrRange], [range.rangeName, range.ipCidrRange]),
    ),
  );
  return { secondaryIpRanges: kept.length < had.length ? kept : wanted };
}

export const subnetwork = defineKind({
  ...computeKind,
  kind: 'ComputeSubnetwork',
  name: 'projects/{project}/regions/{location}/subnetworks/{id}',
  get: 'compute.beta/Subnetworks.Get',
  spec: {
    region: { identity: 'location', required: true },
    networkRef: { ref: networkReference, required: true },
    '{description,ipCidrRange,ipv6AccessType,privateIpGoogleAccess,privateIpv6GoogleAccess,purpose,role,stackType}': {},
    reservedInternalRangeRef: { ref: internalRangeReference },
    logConfig: {
      presence: true,
      fields: { '{aggregationInterval,filterExpr,flowSampling,metadata}': {}, metadataFields: { set: true } },
    },
    secondaryIpRange: {
      api: 'secondaryIpRanges',
      set: true,
      // GKE keeps the ranges of its clusters' pods here.
      keyedBy: 'rangeName',
      foreignKey: isNamedByGke,
      fields: {
        ipCidrRange: {},
        rangeName: { required: true },
        reservedInternalRangeRef: { ref: internalRangeReference },
      },
    },
  },
  status: {
    '{creationTimestamp,externalIpv6Prefix,fingerprint,gatewayAddress,internalIpv6Prefix,ipv6CidrRange,selfLink}': {},
    ...observed('gatewayAddress,state'),
  },

  read: ({ identity }, transport) => transport.call('compute.beta/Subnetworks.Get', at(identity)),
  create: ({ identity, body }) =>
    call('compute.beta/Subnetworks.Insert', {
      ...inRegion(identity),
      subnetworkResource: { ...body, name: identity.id },
    }),
  updates: [
    {
      fields: ['ipCidrRange'],
      refuse({ live, body }) {
        const [had, wanted] = [parseCidr(live.ipCidrRange ?? ''), parseCidr(body.ipCidrRange ?? '')];
        if (had && wanted && contains(wanted, had)) return undefined;
        return `spec.ipCidrRange cannot change from ${live.ipCidrRange} to ${body.ipCidrRange}: a range can only grow`;
      },
      call: ({ identity, body: { ipCidrRange } }) =>
        call('compute.beta/Subnetworks.ExpandIpCidrRange', {
          ...at(identity),
          subnetworksExpandIpCidrRangeRequestResource: { ipCidrRange },
        }),
    },
    {
      fields: ['privateIpGoogleAccess'],
      call: ({ identity, body: { privateIpGoogleAccess } }) =>
        call('compute.beta/Subnetworks.SetPrivateIpGoogleAccess', {
          ...at(identity),
          subnetworksSetPrivateIpGoogleAccessRequestResource: { privateIpGoogleAccess },
        }),
    },
    patch(['stackType', 'ipv6AccessType'], ({ body: { stackType, ipv6AccessType } }) => ({
      stackType,
      ipv6AccessType,
    })),
    patch(['privateIpv6GoogleAccess'], ({ body: { privateIpv6GoogleAccess } }) => ({ privateIpv6GoogleAccess })),
    patch(['logConfig'], ({ merged: { logConfig } }) => ({ logConfig })),
    patch(['role'], ({ body: { role } }) => ({ role })),
    patch(['secondaryIpRange'], nextRanges),
  ],
  delete: ({ identity }) => call('compute.beta/Subnetworks.Delete', at(identity)),

  // In a manifest, flow logs are on wherever `logConfig` is present.
  fromApi: (live) => ({ ...live, logConfig: live.logConfig?.enable ? live.logConfig : undefined }),
  toApi({ logConfig }) {
    if (logConfig) logConfig.enable = true;
  },
  exporting: { madeBy: ({ live, neighbours }) => makerOfSubnetwork(live, neighbours) },
});
