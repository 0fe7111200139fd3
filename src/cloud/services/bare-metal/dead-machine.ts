import { parseAddress } from '../../../api/ip-range.ts';
import { shortName } from '../../../api/resource-name.ts';
import { saveNode } from '../../fleet/nodes.ts';
import type { Outage } from '../../kernel/faults/fault.ts';
import { machineName } from './reachability.ts';
import { nodeAt } from './resource-nodes.ts';
import { addressKey } from './resources.ts';

/** A machine is known by its address. While dead it counts as unreachable. */
export const deadMachine: Outage = {
  find: (_cloud, text, project) => (parseAddress(text) ? [machineName(project, text)] : []),
  onChange(cloud, machine, down) {
    const address = shortName(machine);
    for (const { name } of cloud.store.users(addressKey(machine, address))) {
      const node = nodeAt(cloud, name, address);
      if (node) saveNode(cloud, { ...node, down: down || undefined });
    }
  },
};
