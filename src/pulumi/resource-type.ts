import type { Kind } from '../connector/kinds/kind.ts';
import { kindFields, type SpecField, type SpecFields } from '../connector/kinds/kind-fields.ts';
import { loadKinds } from '../connector/kinds/registry.ts';

/** One of the Google provider's resources, as a kind under Pulumi's names. */
export interface ResourceType {
  /** Such as `gcp:edgecontainer:Cluster`. */
  token: string;
  kind: Kind;
  inputs: SpecFields;
  /** The inputs too. */
  outputs: SpecFields;
}

const KINDS = new Map([
  ['gcp:edgecontainer:Cluster', 'EdgeContainerCluster'],
  ['gcp:edgecontainer:NodePool', 'EdgeContainerNodePool'],
  ['gcp:edgecontainer:VpnConnection', 'EdgeContainerVpnConnection'],
]);

const RENAMED = new Map([
  ['resourceID', 'name'],
  ['kmsStatus', 'kmsStatuses'],
  ['cloudRouter', 'cloudRouters'],
]);

export const SECRET_OUTPUTS = ['clusterCaCertificate', 'effectiveLabels', 'pulumiLabels'];
export const DELETION_POLICIES = ['DELETE', 'ABANDON', 'PREVENT'];

/** `gcp:edgecontainer/cluster:Cluster` is also spelt `gcp:edgecontainer:Cluster`. */
export function shortToken(token: string): string {
  return token.replace(/\/(\w+):(\w+)$/, (long, file: string, name: string) =>
    file.toLowerCase() === name.toLowerCase() ? `:${name}` : long,
  );
}

export function unsupportedType(token: string): string {
  return `${token} is not supported; Slipway has ${[...KINDS.keys()].join(', ')}`;
}

/** Gives a look-up by either spelling of a token. */
export async function loadResourceTypes(): Promise<(token: string) => ResourceType | undefined> {
  const kinds = await loadKinds(KINDS.values());
  const types = new Map([...KINDS].map(([token, kind]) => [token, describe(token, kinds.get(kind)!)]));
  return (token) => types.get(shortToken(token));
}

function describe(token: string, kind: Kind): ResourceType {
  const { spec, status } = kindFields(kind);
  // The provider's own properties are like the name: text that is not read from the API's message.
  const text = (name: string, more?: Partial<SpecField>): [string, SpecField] => [
    name,
    { ...spec.get('resourceID')!, name, path: name, ...more },
  ];
  const labels = { shape: 'map' } as const;
  const inputs = new Map([
    ...rename(spec),
    text('labels', labels),
    text('deletionPolicy', { values: DELETION_POLICIES }),
  ]);
  const computed = [text('id'), text('effectiveLabels', labels), text('pulumiLabels', labels)];
  return { token, kind, inputs, outputs: new Map([...inputs, ...rename(status), ...computed]) };
}

/** Each field keeps its `path`, which ends in the manifest's name for it. A reference becomes plain text. */
function rename(fields: SpecFields): SpecFields {
  return new Map(
    [...fields.values()].map((field) => {
      const name = RENAMED.get(field.name) ?? field.name.replace(/Ref$/, '');
      return [name, { ...field, name, type: field.rule.ref ? 'string' : field.type, fields: rename(field.fields) }];
    }),
  );
}

export function manifestName({ path }: SpecField): string {
  return path.slice(path.lastIndexOf('.') + 1);
}
