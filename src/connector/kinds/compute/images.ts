import { hasCode } from '../../../api/api-error.ts';
import type { Image } from '../../../api/generated/compute.beta.ts';
import { isObject, type JsonObject } from '../../../api/json.ts';
import { projectOf, relativeName, shortName } from '../../../api/resource-name.ts';
import type { Transport } from '../../../api/transport.ts';
import type { FieldRule } from '../field-rule.ts';
import type { Subject } from '../kind.ts';
import type { Reference } from '../reference.ts';

/** The projects of Google's public images, by how the names of their images begin. */
const PUBLIC_PROJECTS = {
  centos: 'centos-cloud',
  cos: 'cos-cloud',
  debian: 'debian-cloud',
  'fedora-coreos': 'fedora-coreos-cloud',
  opensuse: 'opensuse-cloud',
  rhel: 'rhel-cloud',
  'rocky-linux': 'rocky-linux-cloud',
  sles: 'suse-cloud',
  sql: 'windows-sql-cloud',
  ubuntu: 'ubuntu-os-cloud',
  windows: 'windows-cloud',
};

/** `NAME`, `family/NAME` and `PROJECT/NAME` stay as they are, as only the cloud can tell what they mean. */
const imageReference: Reference = {
  kind: 'ComputeImage',
  canonical: (value, { project }) =>
    value.startsWith('global/') ? `projects/${project}/${value}` : relativeName(value),
};

function readable(image: Promise<Image>): Promise<Image | undefined> {
  return image.catch((error: unknown) => {
    if (hasCode(error, 'NOT_FOUND') || hasCode(error, 'PERMISSION_DENIED')) return undefined;
    throw error;
  });
}

/** Tries an image and then a family, in the object's project and then among the public images. */
async function findImage(value: string, ownProject: string, transport: Transport): Promise<string> {
  if (!value || value.startsWith('projects/')) return value;
  const id = shortName(value);
  const qualifier = value.slice(0, -id.length - 1);
  const publicProject = Object.entries(PUBLIC_PROJECTS).find(([start]) => id.startsWith(`${start}-`))?.[1];
  const projects =
    qualifier && qualifier !== 'family' ? [qualifier] : publicProject ? [ownProject, publicProject] : [ownProject];
  for (const project of projects) {
    if (qualifier !== 'family' && (await readable(transport.call('compute.beta/Images.Get', { project, image: id }))))
      return `projects/${project}/global/images/${id}`;
    if (await readable(transport.call('compute.beta/Images.GetFromFamily', { project, family: id })))
      return `projects/${project}/global/images/family/${id}`;
  }
  // Whether that is a fault is for the API to say.
  return `projects/${projects.at(-1)}/global/images/${qualifier === 'family' ? value : id}`;
}

/** A spec with each of its images given in full. */
export async function lookUpImages(
  { spec, identity }: Subject & { spec: JsonObject },
  transport: Transport,
): Promise<JsonObject> {
  async function visit(value: unknown): Promise<void> {
    if (Array.isArray(value)) for (const item of value) await visit(item);
    if (!isObject(value)) return;
    for (const [key, item] of Object.entries(value)) {
      if (key !== 'imageRef' && key !== 'sourceImageRef') await visit(item);
      else value[key] = await findImage(item as string, identity.project, transport);
    }
  }
  const found = structuredClone(spec);
  await visit(found);
  return found;
}

/** What `image` needs beside a disk: the family of the image that it was made from, or `*` if that image is gone. */
export async function readImageFamily(link: string | undefined, transport: Transport): Promise<JsonObject> {
  if (!link) return {};
  const project = projectOf(relativeName(link));
  const source = await readable(transport.call('compute.beta/Images.Get', { project, image: shortName(link) }));
  return { imageFamily: source ? source.family : '*' };
}

/** A disk made from a family stays as it is when the family moves on to a newer image. */
export const image: FieldRule = {
  ref: imageReference,
  satisfied(wanted, actual, { live: { imageFamily } }) {
    if (typeof actual !== 'string') return false;
    const id = shortName(wanted as string);
    const project = /^(?:projects\/)?(?!family\/)([^/]+)\//.exec(wanted as string)?.[1];
    if (project && project !== projectOf(actual)) return false;
    return id === shortName(actual) || id === imageFamily || imageFamily === '*';
  },
};
