import { locationPrefix, projectOf, withinProject } from '../../../api/resource-name.ts';
import { type Survey, takeAsSettled } from '../../kernel/survey.ts';
import { settleNodes } from './resource-nodes.ts';
import { clusterOf, collectionOf, type Resource } from './resources.ts';

const HOST = 'gkeonprem';

function load(survey: Survey, project: string, found: Partial<Resource>): Resource {
  const resource = { ...found, name: `projects/${project}/${withinProject(found.name!)}` };
  const { name } = resource;
  if (takeAsSettled(survey, name, found.state, ['PROVISIONING', 'RECONCILING', 'STOPPING']))
    Object.assign(resource, {
      state: 'RUNNING',
      reconciling: false,
      status: { ...found.status, version: found.bareMetalVersion ?? found.status?.version },
    });
  // An enrolled cluster may not say what it runs.
  else if (found.state === 'RUNNING') resource.status = { version: found.bareMetalVersion, ...found.status };
  survey.store(name, (cloud) => {
    cloud.store.put(collectionOf(name), name, resource);
    const version = resource.status?.version ?? clusterOf(cloud, resource).status?.version;
    if (version) settleNodes(cloud, resource, version);
  });
  return resource;
}

async function loadProject(survey: Survey, project: string): Promise<void> {
  const request = { parent: `projects/${project}/locations/-`, allowMissing: true, pageSize: 1000 };
  const [admins = [], users = []] = await Promise.all([
    survey.pages(`the admin clusters of ${project}`, 'gkeonprem.v1/GkeOnPrem.ListBareMetalAdminClusters', request),
    survey.pages(`the bare-metal clusters of ${project}`, 'gkeonprem.v1/GkeOnPrem.ListBareMetalClusters', request),
  ]);
  for (const admin of admins.flatMap((page) => page.bareMetalAdminClusters ?? [])) load(survey, project, admin);
  await Promise.all(
    users
      .flatMap((page) => page.bareMetalClusters ?? [])
      .map(async (found) => {
        const { name: parent, adminClusterName } = load(survey, project, found);
        survey.want(HOST, adminClusterName);
        const pages = await survey.pages(
          `the node pools of ${parent}`,
          'gkeonprem.v1/GkeOnPrem.ListBareMetalNodePools',
          { parent },
        );
        for (const pool of pages?.flatMap((page) => page.bareMetalNodePools ?? []) ?? []) load(survey, project, pool);
      }),
  );
}

/** Reads whole projects, as any cluster in one may hold a machine or be managed by the same admin cluster. */
export async function loadBareMetal(survey: Survey): Promise<void> {
  const [first] = survey.wanted(HOST);
  if (!first) return;
  survey.unseen('whether bare-metal machines answer and pass their preflight checks');
  const projects = survey.projects(HOST);
  await Promise.all(projects.map((project) => loadProject(survey, project)));
  const ofAdmins = survey.projects(HOST).filter((project) => !projects.includes(project));
  await Promise.all(ofAdmins.map((project) => loadProject(survey, project)));

  const parent = locationPrefix(first);
  const offer = await survey.read(
    `the bare-metal versions of ${projectOf(first)}`,
    'gkeonprem.v1/GkeOnPrem.QueryBareMetalVersionConfig',
    { parent },
  );
  if (offer?.versions) survey.world.bareMetal = { versions: offer.versions.map(({ version }) => version!) };
}
