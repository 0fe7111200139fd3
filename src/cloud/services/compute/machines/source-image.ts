import type { Image } from '../../../../api/generated/compute.beta.ts';
import { shortName } from '../../../../api/resource-name.ts';
import type { Context } from '../../../kernel/context.ts';
import { compareValues } from '../../../kernel/methods/compare-values.ts';
import { isImageProject } from '../catalogue/public-images.ts';
import { notFound } from '../conventions/errors.ts';
import type { Stored } from '../conventions/identity.ts';
import { images } from '../conventions/kinds.ts';
import { linkTo, parseReference, projectIn } from '../conventions/links.ts';
import { find, scan } from '../conventions/resources.ts';

/** The newest image of a family that is not deprecated. */
export function latestInFamily(cloud: Context, project: string, family: string): Stored<Image> | undefined {
  return Array.from(scan(cloud, images, `projects/${project}/`), ([, image]) => image)
    .filter((image) => image.family === family && (image.deprecated?.state ?? 'ACTIVE') === 'ACTIVE')
    .sort((a, b) => compareValues(a.creationTimestamp, b.creationTimestamp))
    .at(-1);
}

/**
 * The image that a new disk or image at `from` names. One in the same project must exist. One in another may be among
 * the many public images that the catalogue lacks, so it is taken on trust.
 */
export function sourceImage(cloud: Context, from: string, text: string): Image {
  const project = projectIn(from);
  const path = parseReference(
    cloud,
    project,
    'images',
    text.replace(/zones\/[^/]+\/imageFamilyViews\//, 'global/images/family/'),
  );
  if (!path) {
    // Manifests write `PROJECT/FAMILY`.
    const [owner = '', family = ''] = text.split('/');
    return (isImageProject(owner) && latestInFamily(cloud, owner, family)) || { selfLink: text };
  }
  const image = path.includes('/images/family/')
    ? latestInFamily(cloud, projectIn(path), shortName(path))
    : find(cloud, images, path);
  if (!image && projectIn(path) === project) throw notFound(path);
  return image ?? { selfLink: linkTo(path) };
}
