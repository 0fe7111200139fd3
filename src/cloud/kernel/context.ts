import type { World } from '../world/world.ts';
import type { Pace } from './clock.ts';
import type { ClusterRuntime } from './cluster-runtime.ts';
import type { Operation } from './operations/operation.ts';
import type { Projects } from './projects.ts';
import type { Store } from './store/store.ts';

/** What a handler or a step sees of the cloud. */
export interface Context {
  store: Store;
  /** Epoch milliseconds on the cloud's clock, fixed for the call. In a step it is the time that the step fell due. */
  now: number;
  pace: Pace;
  world: World;
  projects: Projects;
  runtime: ClusterRuntime;
  /** The call being served. Absent in a step that the clock runs. */
  call?: {
    /** The API version that was called, such as `container.v1`. */
    api: string;
    /** Set when the request has a `requestId`. */
    requestKey?: string;
    /** Set when an injected fault may fail the operation that the call starts. */
    sabotage?(operation: Operation): void;
  };
}
