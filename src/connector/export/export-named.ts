import { parentName } from '../../api/resource-name.ts';
import { listApis } from '../../api/schema.ts';
import type { Transport } from '../../api/transport.ts';
import { formatName, type Identity, isProjectNumber, parseName } from '../kinds/identity.ts';
import { importIdForms, type Place, parseImportId, parseLink } from '../kinds/import-id.ts';
import { type Found, hostOf, type Kind } from '../kinds/kind.ts';
import { kindNames, loadKinds } from '../kinds/registry.ts';
import { type Export, neighboursAmong } from './export-project.ts';
import { parentKindOf, readResource } from './find-resources.ts';
import { toManifests } from './to-manifests.ts';

/** What an id may mean. A name alone can be either of two APIs', where a URL says which. */
function readings(id: string, kinds: Kind[], only: Kind | undefined, place: Place): [Kind, Identity][] {
  const words = id.includes('//') ? id.split('/projects/')[0]!.split(/[./]/) : [];
  const service = listApis().find((api) => words.includes(api.service))?.service;
  const found = (only ? [only] : kinds).flatMap((kind): [Kind, Identity][] => {
    const identity = only ? parseImportId(kind.name, id, place) : parseLink(kind.name, id);
    return identity && hostOf(kind) === (service ?? hostOf(kind)) ? [[kind, identity]] : [];
  });
  if (found.length) return found;
  throw new Error(
    only
      ? `"${id}" does not name a ${only.kind}: give ${importIdForms(only.name)}, with --project for the last`
      : `"${id}" is not the name or URL of a resource of a supported kind; a short id needs --kind`,
  );
}

/** Manifests are of little use with a project's number, which some links have for its id. */
async function withProjectId(identity: Identity, transport: Transport): Promise<Identity> {
  const { project, id } = identity;
  if (!isProjectNumber(project)) return identity;
  const { projectId = project } = await transport
    .call('cloudresourcemanager.v3/Projects.GetProject', { name: `projects/${project}` })
    .catch(() => ({ projectId: project }));
  return { ...identity, project: projectId, id: id === project ? projectId : id };
}

/** The resources that these names, URLs or import ids stand for. Throws if one is missing or in doubt. */
export async function exportNamed(
  ids: string[],
  only: Kind | undefined,
  place: Place,
  transport: Transport,
): Promise<Export> {
  const kinds = await loadKinds(kindNames());

  async function find(id: string): Promise<Found> {
    const candidates = readings(id, [...kinds.values()], only, place);
    const reads = await Promise.allSettled(
      candidates.map(async ([kind, identity]) =>
        readResource(kind, await withProjectId(identity, transport), transport),
      ),
    );
    const [found, other] = reads.flatMap((read) => (read.status === 'fulfilled' ? (read.value ?? []) : []));
    if (found && other)
      throw new Error(`${id} is both a ${found.kind.kind} and a ${other.kind.kind}; choose with --kind`);
    if (found) return found;
    const [kind, identity] = candidates[0]!;
    throw (
      reads.find((read) => read.status === 'rejected')?.reason ??
      new Error(`${formatName(kind.name, identity)} does not exist`)
    );
  }

  async function findParent({ kind, name }: Found): Promise<Found | undefined> {
    const parent = kinds.get(parentKindOf(kind) ?? '');
    return parent && readResource(parent, parseName(parent.name, parentName(name))!, transport);
  }

  const found = await Promise.all(ids.map(find));
  const parents = await Promise.all(found.map(findParent));
  const neighbours = neighboursAmong([...found, ...parents.filter((parent) => parent !== undefined)]);
  for (const resource of found) {
    if (resource.kind.exporting?.madeBy?.({ ...resource, neighbours }) === 'GKE')
      throw new Error(`${resource.name} belongs to GKE; export its cluster or its node pool instead`);
  }
  return { manifests: toManifests(found, neighbours), notes: [], errors: [] };
}
