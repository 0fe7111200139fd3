import type { NodeShape, Resources } from '../../cloud/kernel/cluster-source.ts';
import { type Container, type Pod, type Requirement, tolerates } from '../nodes/kube-types.ts';
import { parseQuantity } from '../nodes/quantity.ts';

/** Fractions of a core do not add up exactly. */
const ROUNDING = 1e-6;

function combine(all: Resources[], join: (a: number, b: number) => number): Resources {
  const result = new Map<string, number>();
  for (const [name, amount] of all.flatMap((each) => Object.entries(each)))
    result.set(name, join(result.get(name) ?? 0, amount));
  return Object.fromEntries(result);
}

export const total = (all: Resources[]): Resources => combine(all, (a, b) => a + b);

const requested = ({ resources }: Container): Resources =>
  Object.fromEntries(Object.entries(resources?.requests ?? {}).map(([name, text]) => [name, parseQuantity(text)]));

/** Init containers run one at a time and before the rest, except sidecars. */
export function requestsOf({ spec: { containers, initContainers = [] } }: Pod): Resources {
  const sidecars = initContainers.filter(({ restartPolicy }) => restartPolicy === 'Always');
  const running = total([...containers, ...sidecars].map(requested));
  return combine([{ pods: 1 }, running, ...initContainers.map(requested)], Math.max);
}

function meets(labels: NodeShape['labels'], { key, operator, values = [] }: Requirement): boolean {
  const value = Object.hasOwn(labels, key) ? labels[key] : undefined;
  if (operator === 'Exists' || operator === 'DoesNotExist') return (value !== undefined) === (operator === 'Exists');
  if (operator === 'Gt') return Number(value) > Number(values[0]);
  if (operator === 'Lt') return Number(value) < Number(values[0]);
  return (value !== undefined && values.includes(value)) === (operator === 'In');
}

/** Whether a node's labels and taints let the pod on. */
export function isAllowed(pod: Pod, { labels, taints }: NodeShape): boolean {
  const { nodeSelector = {}, affinity } = pod.spec;
  const terms = affinity?.nodeAffinity?.requiredDuringSchedulingIgnoredDuringExecution?.nodeSelectorTerms ?? [{}];
  return (
    Object.entries(nodeSelector).every(([key, value]) => labels[key] === value) &&
    terms.some(
      ({ matchExpressions = [], matchFields }) => !matchFields && matchExpressions.every((one) => meets(labels, one)),
    ) &&
    taints.every((taint) => taint.effect === 'PreferNoSchedule' || tolerates(pod, taint))
  );
}

export function hasRoom({ allocatable }: NodeShape, used: Resources, wanted: Resources): boolean {
  return Object.entries(wanted).every(
    ([name, amount]) => (used[name] ?? 0) + amount <= (allocatable[name] ?? 0) + ROUNDING,
  );
}
