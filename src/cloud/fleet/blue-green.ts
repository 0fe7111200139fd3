import type { Context } from '../kernel/context.ts';
import type { Operation } from '../kernel/operations/operation.ts';
import { defineAction, type Step, type Wait } from '../kernel/operations/step.ts';
import { awaitDrain } from './drain.ts';
import { type Node, nodeKey, nodes, nodesOf, saveNode } from './nodes.ts';

export type BlueGreenPhase =
  | 'UPDATE_STARTED'
  | 'CREATING_GREEN_POOL'
  | 'CORDONING_BLUE_POOL'
  | 'WAITING_TO_DRAIN_BLUE_POOL'
  | 'DRAINING_BLUE_POOL'
  | 'NODE_POOL_SOAKING'
  | 'DELETING_BLUE_POOL'
  | 'ROLLBACK_STARTED';

/** Replaces a group's nodes with a whole second set, and keeps the first until the second has proved itself. */
export interface BlueGreenPlan {
  group: string;
  /** Blue nodes drained at once. With 0, none is drained. */
  batchSize: number;
  batchSoakSeconds: number;
  poolSoakSeconds: number;
  /** A limit on all the soaks together. */
  maxSoakSeconds: number;
  /** A wait between cordoning and draining, if there is to be one. */
  drainWaitSeconds?: number | undefined;
  /** How long it takes to make, drain or delete nodes. */
  workSeconds: number;
}

/** The driver stores this with its own resource, since a paused upgrade outlives its operation. */
export interface BlueGreenState {
  phase: BlueGreenPhase;
  drained: number;
  /** The last node drained. */
  cursor: string;
  soakedSeconds: number;
  /** When the soak ends and blue starts to go. Bringing it forward cuts the soak short. */
  deleteAt?: number;
}

export interface BlueGreenDriver<Args> {
  stateOf(cloud: Context, args: Args): BlueGreenState;
  isBlue(cloud: Context, args: Args, node: Node): boolean;
  /** Asked before each move, until blue starts to go. A wait holds the upgrade. */
  hold(cloud: Context, args: Args, operation: Operation): Wait | undefined;
  /** Makes the green nodes that are missing. */
  createGreen(cloud: Context, args: Args): void;
  /** Told after each move, when it must store the state. */
  onProgress(cloud: Context, args: Args, operation: Operation): void;
}

export const startOfBlueGreen = (): BlueGreenState => ({
  phase: 'UPDATE_STARTED',
  drained: 0,
  cursor: '',
  soakedSeconds: 0,
});

function phaseAfter(phase: BlueGreenPhase, plan: BlueGreenPlan, moreToDrain: boolean): BlueGreenPhase {
  if (phase === 'UPDATE_STARTED') return 'CREATING_GREEN_POOL';
  if (phase === 'CREATING_GREEN_POOL') return 'CORDONING_BLUE_POOL';
  if (phase === 'CORDONING_BLUE_POOL' && plan.drainWaitSeconds !== undefined) return 'WAITING_TO_DRAIN_BLUE_POOL';
  if (phase === 'NODE_POOL_SOAKING') return 'DELETING_BLUE_POOL';
  return moreToDrain ? 'DRAINING_BLUE_POOL' : 'NODE_POOL_SOAKING';
}

function soak(plan: BlueGreenPlan, state: BlueGreenState, wanted: number): number {
  const seconds = Math.min(wanted, plan.maxSoakSeconds - state.soakedSeconds);
  state.soakedSeconds += seconds;
  return seconds;
}

/**
 * Returns the function that makes a blue-green step for one API; its id is stored. The step ends when it is time for
 * blue to be gone, and leaves that to the next. A new step takes a paused upgrade up in the phase where it stopped.
 */
export function defineBlueGreen<Args>(id: string, driver: BlueGreenDriver<Args>): (plan: Args & BlueGreenPlan) => Step {
  type Running = Args & BlueGreenPlan & { entered?: boolean };

  function nextBatch(cloud: Context, plan: Running, { cursor }: BlueGreenState): Node[] {
    const batch: Node[] = [];
    for (const [, node] of plan.batchSize ? cloud.store.scan(nodes, `${plan.group}/`, cursor) : []) {
      if (driver.isBlue(cloud, plan, node) && batch.push(node) === plan.batchSize) break;
    }
    return batch;
  }

  /** Does the work of the present phase, and says how many seconds it takes. */
  function work(cloud: Context, plan: Running, state: BlueGreenState): number {
    switch (state.phase) {
      case 'CREATING_GREEN_POOL':
        driver.createGreen(cloud, plan);
        return plan.workSeconds;
      case 'CORDONING_BLUE_POOL':
        for (const node of nodesOf(cloud, plan.group))
          if (driver.isBlue(cloud, plan, node)) saveNode(cloud, { ...node, state: 'cordoned' });
        return 1;
      case 'WAITING_TO_DRAIN_BLUE_POOL':
        return plan.drainWaitSeconds ?? 0;
      case 'DRAINING_BLUE_POOL':
        for (const node of nextBatch(cloud, plan, state)) {
          saveNode(cloud, { ...node, state: 'drained' });
          state.cursor = nodeKey(node);
          state.drained++;
        }
        return plan.workSeconds + soak(plan, state, plan.batchSoakSeconds);
      case 'NODE_POOL_SOAKING':
        state.deleteAt ??= cloud.now + soak(plan, state, plan.poolSoakSeconds) * 1000;
        return Math.max(0, state.deleteAt - cloud.now) / 1000;
      case 'DELETING_BLUE_POOL':
        return plan.workSeconds;
      default:
        return 1;
    }
  }

  const step = defineAction<Running>(id, (cloud, plan, operation) => {
    const state = driver.stateOf(cloud, plan);
    if (state.phase === 'DELETING_BLUE_POOL') return undefined;
    const isDraining = state.phase === 'DRAINING_BLUE_POOL';
    const drained = isDraining ? nodesOf(cloud, plan.group).filter((node) => node.state === 'drained') : [];
    const wait = driver.hold(cloud, plan, operation) ?? awaitDrain(cloud, drained, operation);
    if (wait) return wait;
    if (plan.entered) state.phase = phaseAfter(state.phase, plan, nextBatch(cloud, plan, state).length > 0);
    plan.entered = true;
    const again = work(cloud, plan, state);
    driver.onProgress(cloud, plan, operation);
    return { again };
  });
  return (plan) => step(0, plan);
}
