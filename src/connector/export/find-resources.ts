import pLimit from 'p-limit';
import { allPages } from '../../api/all-pages.ts';
import { ApiError, hasCode } from '../../api/api-error.ts';
import { isObject, type JsonObject } from '../../api/json.ts';
import { parentName } from '../../api/resource-name.ts';
import { findMethod } from '../../api/schema.ts';
import { callMethod, type Transport } from '../../api/transport.ts';
import { type Observation, observe } from '../engine/observe.ts';
import { openSession } from '../engine/session.ts';
import { formatName, type Identity } from '../kinds/identity.ts';
import { parseLink } from '../kinds/import-id.ts';
import type { Found, Kind } from '../kinds/kind.ts';
import { kindFields } from '../kinds/kind-fields.ts';

const READS_AT_ONCE = 32;
/** Each API takes more than its most as its most, but for Compute, whose default is its most. */
const PAGE_SIZE = 1000;

/** The kind that a kind's resources lie in, if that is not simply a project or a location. */
export function parentKindOf(kind: Kind): string | undefined {
  return [...kindFields(kind).spec.values()].find(({ rule }) => rule.identity === 'parent')?.rule.ref?.kind;
}

/** Reads one resource in full. Undefined if it is not there. */
export async function readResource(kind: Kind, identity: Identity, transport: Transport): Promise<Found | undefined> {
  const name = formatName(kind.name, identity);
  const read = (spec: JsonObject): Promise<Observation> => {
    const subject = { kind, key: name, name, identity, annotations: {}, spec };
    return observe(subject, openSession(transport));
  };
  // What more is asked for comes from other APIs, and a manifest is sound without it.
  const { live } = await read(kind.exporting?.reads ?? {}).catch((error: unknown) => {
    if (hasCode(error, 'PERMISSION_DENIED')) return read({});
    throw error;
  });
  return live && { kind, name, identity, live };
}

/** The list method beside a kind's `get`, with its request. Compute's has the whole project in one. */
function listCall(kind: Kind, parent: string, project: string): [method: string, request: object] {
  if (kind.get.endsWith('.Get')) {
    const global = typeof kind.name === 'string' && kind.name.includes('/global/');
    return [kind.get.replace(/Get$/, global ? 'List' : 'AggregatedList'), { project }];
  }
  const method = `${kind.get.replace('.Get', '.List')}s`;
  const { schema, method: described } = findMethod(method);
  const paged = schema.messages[described.request]!.some(({ name }) => name === 'pageSize');
  return [method, { [described.routes[0]!.variables[0]!.field]: parent, pageSize: paged ? PAGE_SIZE : undefined }];
}

/** The resources on a page, be they in one list or in one for each scope. */
function itemsOn(page: JsonObject): JsonObject[] {
  const missed = (page.unreachable ?? page.unreachables ?? page.missingZones) as string[] | undefined;
  if (missed?.length) throw new ApiError('UNAVAILABLE', `These did not answer: ${missed.join(', ')}`);
  const holders = isObject(page.items) ? (Object.values(page.items) as JsonObject[]) : [page];
  return holders.flatMap((holder) => Object.values(holder).filter(Array.isArray).flat()).filter(isObject);
}

/** Every resource of a kind in a project. `parents` are those of its parent kind, if it has one. */
export async function listResources(
  kind: Kind,
  project: string,
  parents: Found[] | undefined,
  transport: Transport,
): Promise<Found[]> {
  const limit = pLimit(READS_AT_ONCE);
  const own = formatName(kind.name, { project, location: '-', id: project });
  if (!parentName(own)) return [(await readResource(kind, { project, id: project }, transport)) ?? []].flat();

  async function listUnder(parent: string): Promise<JsonObject[]> {
    const [method, request] = listCall(kind, parent, project);
    const pages = await allPages((pageToken) => callMethod(transport, method, { ...request, pageToken }));
    return pages.flatMap(itemsOn);
  }

  async function complete(item: JsonObject): Promise<Found | undefined> {
    const linked = parseLink(kind.name, String(item.selfLink ?? item.name));
    // What has no such name, as Google's own service accounts have not, is no resource of this kind.
    if (!linked) return undefined;
    const identity = { ...linked, project };
    if (kind.exporting?.reads) return limit(readResource, kind, identity, transport);
    return { kind, name: formatName(kind.name, identity), identity, live: kind.fromApi?.(item) ?? item };
  }

  const places = parents?.map(({ name }) => name) ??
    (await kind.exporting?.locations?.(project, transport)) ?? [parentName(own)];
  const items = (await Promise.all(places.map((place) => limit(listUnder, place)))).flat();
  return (await Promise.all(items.map(complete))).filter((found) => found !== undefined);
}
