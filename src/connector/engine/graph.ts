export interface Node {
  key: string;
  /** Keys that are not in the graph are ignored. */
  dependsOn: string[];
}

/** For each key, the nodes that depend on it. */
function dependentsOf<T extends Node>(nodes: T[]): Map<string, T[]> {
  const dependents = new Map(nodes.map(({ key }) => [key, [] as T[]]));
  for (const node of nodes) for (const key of node.dependsOn) dependents.get(key)?.push(node);
  return dependents;
}

/** The nodes with dependencies first. Those in or behind a circle are left out. */
export function inDependencyOrder<T extends Node>(nodes: T[]): T[] {
  const dependents = dependentsOf(nodes);
  const waiting = new Map(nodes.map((node) => [node, node.dependsOn.filter((key) => dependents.has(key)).length]));
  const ordered = nodes.filter((node) => waiting.get(node) === 0);
  for (const { key } of ordered) {
    for (const node of dependents.get(key)!) {
      waiting.set(node, waiting.get(node)! - 1);
      if (waiting.get(node) === 0) ordered.push(node);
    }
  }
  return ordered;
}

/** The keys around one circle, with the first again at the end; undefined if there is none. */
export function findCycle(nodes: Node[]): string[] | undefined {
  const stuck = new Map(nodes.map((node) => [node.key, node]));
  for (const { key } of inDependencyOrder(nodes)) stuck.delete(key);
  const trail = new Set<string>();
  let [key] = stuck.keys();
  for (; key !== undefined && !trail.has(key); key = stuck.get(key)?.dependsOn.find((next) => stuck.has(next)))
    trail.add(key);
  return key === undefined ? undefined : [...[...trail].slice([...trail].indexOf(key)), key];
}

/** The same nodes, each depending on those that depended on it. */
export function reversed<T extends Node>(nodes: T[]): T[] {
  const dependents = dependentsOf(nodes);
  return nodes.map((node) => ({ ...node, dependsOn: dependents.get(node.key)!.map(({ key }) => key) }));
}

/** Visits each node as soon as its dependencies are through, giving it their results. Results come dependencies first. */
export function walkGraph<T extends Node, R>(nodes: T[], visit: (node: T, before: R[]) => Promise<R>): Promise<R[]> {
  const ordered = inDependencyOrder(nodes);
  if (ordered.length < nodes.length) throw new Error(`These depend on each other: ${findCycle(nodes)?.join(' -> ')}`);
  const results = new Map<string, Promise<R>>();
  for (const node of ordered) {
    const before = Promise.all(node.dependsOn.flatMap((key) => results.get(key) ?? []));
    results.set(
      node.key,
      before.then((values) => visit(node, values)),
    );
  }
  return Promise.all(results.values());
}
