import type { Context } from '../../kernel/context.ts';
import { fromItems, type ListRequest, listPage } from '../../kernel/methods/list-page.ts';
import { allProjects, type ProjectRecord } from './project-records.ts';

/** One page of the projects that pass a test, in order of display name. */
export function listProjects(
  cloud: Context,
  request: ListRequest,
  test: (project: ProjectRecord) => boolean,
): { projects: ProjectRecord[]; nextPageToken?: string } {
  const entries = allProjects(cloud).map((project) => ({
    name: `${project.displayName}\n${project.projectId}`,
    project,
  }));
  const listed = { api: 'cloudresourcemanager.v3', type: 'Project' } as const;
  const { items, nextPageToken } = listPage(listed, request, fromItems(entries), {
    defaultSize: 500,
    matches: ({ project }) => test(project),
  });
  return { projects: items.map(({ project }) => project), nextPageToken };
}
