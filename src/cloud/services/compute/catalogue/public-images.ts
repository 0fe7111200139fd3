import type { Image } from '../../../../api/generated/compute.beta.ts';
import { identityAt, type Stored } from '../conventions/identity.ts';
import { linkTo } from '../conventions/links.ts';

/** By project and family: the start of the name of the family's one image, and the size of a disk made from it. */
const FAMILIES: Record<string, Record<string, [stem: string, sizeGb: number]>> = {
  'debian-cloud': {
    'debian-11': ['debian-11-bullseye', 10],
    'debian-12': ['debian-12-bookworm', 10],
    'debian-12-arm64': ['debian-12-bookworm-arm64', 10],
    'debian-13': ['debian-13-trixie', 10],
    'debian-13-arm64': ['debian-13-trixie-arm64', 10],
  },
  'ubuntu-os-cloud': {
    'ubuntu-2004-lts': ['ubuntu-2004-focal', 10],
    'ubuntu-2204-lts': ['ubuntu-2204-jammy', 10],
    'ubuntu-2204-lts-arm64': ['ubuntu-2204-jammy-arm64', 10],
    'ubuntu-2404-lts-amd64': ['ubuntu-2404-noble-amd64', 10],
    'ubuntu-2404-lts-arm64': ['ubuntu-2404-noble-arm64', 10],
    'ubuntu-minimal-2204-lts': ['ubuntu-minimal-2204-jammy', 10],
    'ubuntu-minimal-2404-lts-amd64': ['ubuntu-minimal-2404-noble-amd64', 10],
  },
  'cos-cloud': {
    'cos-stable': ['cos-stable', 10],
    'cos-beta': ['cos-beta', 10],
    'cos-dev': ['cos-dev', 10],
    'cos-arm64-stable': ['cos-arm64-stable', 10],
    'cos-117-lts': ['cos-117', 10],
    'cos-121-lts': ['cos-121', 10],
  },
  'centos-cloud': { 'centos-stream-9': ['centos-stream-9', 20] },
  'rocky-linux-cloud': { 'rocky-linux-8': ['rocky-linux-8', 20], 'rocky-linux-9': ['rocky-linux-9', 20] },
  'rhel-cloud': { 'rhel-8': ['rhel-8', 20], 'rhel-9': ['rhel-9', 20] },
  'suse-cloud': { 'sles-15': ['sles-15-sp6', 10] },
  'fedora-coreos-cloud': { 'fedora-coreos-stable': ['fedora-coreos-stable', 10] },
  'windows-cloud': {
    'windows-2019': ['windows-server-2019-dc', 50],
    'windows-2022': ['windows-server-2022-dc', 50],
    'windows-2025': ['windows-server-2025-dc', 50],
  },
};

const RELEASE = 'v20251014';

export const isImageProject = (project: string): boolean => Object.hasOwn(FAMILIES, project);

export function publicImages(project: string): Stored<Image>[] {
  if (!isImageProject(project)) return [];
  return Object.entries(FAMILIES[project]!).map(([family, [stem, sizeGb]]) => ({
    ...identityAt('Image', `projects/${project}/global/images/${stem}-${RELEASE}`),
    family,
    architecture: family.includes('arm64') ? 'ARM64' : 'X86_64',
    diskSizeGb: String(sizeGb),
    guestOsFeatures: ['UEFI_COMPATIBLE', 'VIRTIO_SCSI_MULTIQUEUE', 'GVNIC'].map((type) => ({ type })),
    licenses: [linkTo(`projects/${project}/global/licenses/${stem}`)],
    sourceType: 'RAW',
    status: 'READY',
  }));
}
