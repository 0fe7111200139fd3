import type { FleetView, Summary } from '../../api/console-views.ts';
import { projectOf } from '../../api/resource-name.ts';

const PAGE_SIZE = 100;

export interface FleetQuery {
  search?: string;
  project?: string;
  page?: string;
}

/** Each word of a search must be in the id, project, location, kind, status or version. */
export function viewFleet(summaries: Summary[], { search = '', project, page }: FleetQuery): FleetView {
  const words = search.toLowerCase().split(/\s+/).filter(Boolean);
  const inProject = summaries.filter(({ name }) => !project || projectOf(name) === project);
  const matching = inProject.filter(({ name, kind, status, version = '' }) => {
    const ids = name.split('/').filter((_, at) => at % 2);
    const text = [...ids, kind, status, version].join(' ').toLowerCase();
    return words.every((word) => text.includes(word) || word === name);
  });
  const totals = { healthy: 0, changing: 0, unhealthy: 0, nodes: 0 };
  for (const { health, nodeCount } of inProject) {
    totals[health]++;
    totals.nodes += nodeCount;
  }
  const start = Math.max(0, (Number(page) || 1) - 1) * PAGE_SIZE;
  return {
    items: matching.slice(start, start + PAGE_SIZE),
    pageSize: PAGE_SIZE,
    matching: matching.length,
    totals,
    projects: [...new Set(summaries.map(({ name }) => projectOf(name)))].sort(),
  };
}
