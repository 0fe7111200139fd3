import { sameJson } from '../../api/json.ts';
import { UNKNOWN_YET } from './field-overrides.ts';
import type { ResourcePlan } from './plan-resource.ts';
import type { ObjectResult } from './run.ts';

/** Why a plan made just before a write goes beyond the one that was reviewed, if it does. */
export function beyondReview(plan: ResourcePlan, reviewed: ObjectResult | undefined): string | undefined {
  const again = 'since the plan was made; plan again';
  if (plan.action === 'create') return reviewed?.action === 'create' ? undefined : `it has been deleted ${again}`;
  if (reviewed?.action === 'create') return `someone else has created it ${again}`;
  const agreed = new Map(reviewed?.changes?.map(({ path, after }) => [path, after]));
  const unknown = [...agreed.keys()].filter((path) => agreed.get(path) === UNKNOWN_YET);
  const unseen = plan.changes.filter(
    ({ path, after }) =>
      !(agreed.has(path) && sameJson(agreed.get(path), after)) && !unknown.some((above) => path.startsWith(above)),
  );
  return unseen.length ? `${unseen.map(({ path }) => path).join(', ')} changed ${again}` : undefined;
}
