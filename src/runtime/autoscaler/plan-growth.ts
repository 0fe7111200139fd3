import type { NodeShape, Resources, ScalablePool } from '../../cloud/kernel/cluster-source.ts';
import type { Pod } from '../nodes/kube-types.ts';
import { hasRoom, isAllowed, requestsOf, total } from './pod-fit.ts';

/** A node that pods may yet land on. */
export interface Room {
  shape: NodeShape;
  used: Resources;
}

export interface Growth {
  /** One entry for each node to add. */
  additions: { pool: string; zone: string }[];
  /** The rooms that some waiting pod is counted on. */
  needed: Set<Room>;
}

/**
 * Packs waiting pods, largest first, into the rooms that there are, and then into new nodes: of the smallest kind that
 * will do, in the zone that has the fewest. `overhead` is what a new node of a pool spends on DaemonSets.
 */
export function planGrowth(
  waiting: Pod[],
  existing: Room[],
  pools: ScalablePool[],
  overhead: (pool: ScalablePool) => Resources,
): Growth {
  const rooms = [...existing];
  const growth: Growth = { additions: [], needed: new Set() };
  const options = pools.flatMap((pool) => {
    const whole = { left: pool.max - pool.zones.reduce((sum, { nodeIds }) => sum + nodeIds.length, 0) };
    const used = overhead(pool);
    return pool.zones.map((zone) => ({ ...zone, pool: pool.name, whole, used, size: zone.nodeIds.length }));
  });
  const sized = waiting.map((pod) => ({ pod, wanted: requestsOf(pod) }));
  for (const { pod, wanted } of sized.sort((a, b) => (b.wanted.cpu ?? 0) - (a.wanted.cpu ?? 0))) {
    const takes = ({ shape, used }: Room): boolean => hasRoom(shape, used, wanted) && isAllowed(pod, shape);
    let room = rooms.find(takes);
    if (!room) {
      const [best] = options
        .filter((option) => option.size < option.max && option.whole.left > 0 && takes(option))
        .sort((a, b) => a.shape.capacity.cpu! - b.shape.capacity.cpu! || a.size - b.size);
      if (!best) continue;
      best.size++;
      best.whole.left--;
      growth.additions.push({ pool: best.pool, zone: best.zone });
      room = { shape: best.shape, used: best.used };
      rooms.push(room);
    }
    room.used = total([room.used, wanted]);
    growth.needed.add(room);
  }
  return growth;
}
