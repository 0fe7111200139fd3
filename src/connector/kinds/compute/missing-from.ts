import { withinProject } from '../../../api/resource-name.ts';

/** The links in `links` that `others` lacks, each once. All are in one project, however each names it. */
export function missingFrom(others: string[] = [], links: string[] = []): string[] {
  const present = new Set(others.map(withinProject));
  return [...new Set(links)].filter((link) => !present.has(withinProject(link)));
}
