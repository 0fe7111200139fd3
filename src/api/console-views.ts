// What the server tells the console. Times are epoch milliseconds on the cloud's clock, unless they say otherwise.

export type FleetKind = 'gke' | 'edge' | 'bare-metal' | 'bare-metal-admin' | 'instance-group';

export type Health = 'healthy' | 'changing' | 'unhealthy';

/** A cluster or an instance group. */
export interface Summary {
  kind: FleetKind;
  name: string;
  /** In the API's own word, such as RECONCILING. */
  status: string;
  health: Health;
  version?: string;
  nodeCount: number;
}

export interface FleetView {
  /** One page of those that match. */
  items: Summary[];
  pageSize: number;
  matching: number;
  /** Of all in the chosen project, whatever the search. */
  totals: Record<Health | 'nodes', number>;
  projects: string[];
}

export interface NodeView {
  id: string;
  /** A state of the fleet's nodes, or `down`. */
  state: string;
  version?: string;
  zone?: string;
  address?: string;
  /** Which set it is in during a blue-green upgrade. */
  set?: 'blue' | 'green';
}

export interface PoolView {
  title: string;
  /** Absent for nodes that are no resource of their own, such as a control plane's. */
  name?: string;
  status?: string;
  note?: string;
  edgeZone?: string;
  upgrade?: { version: string; phase?: string };
  nodes: NodeView[];
  /** How many more there are than `nodes` holds. */
  omitted?: number;
}

export interface OperationView {
  name: string;
  verb: string;
  target: string;
  start: number;
  end?: number;
  /** When its next step runs. */
  due?: number;
  error?: string;
  note?: string;
  progress?: { done: number; total: number };
}

export interface Stretch {
  start: number;
  /** Absent while it goes on. */
  end?: number;
  label: string;
}

export interface Timeline {
  start: number;
  end: number;
  /** Absent where there is no window. */
  recurrence?: string;
  windows: Stretch[];
  exclusions: Stretch[];
  events: Stretch[];
}

export interface DetailView extends Summary {
  description?: string;
  problem?: string;
  labels?: Record<string, string>;
  /** Those that it has or is moving to, newest first. */
  versions: string[];
  pools: PoolView[];
  /** The unfinished first, then the newest. */
  operations: OperationView[];
  timeline?: Timeline;
}

export interface MachineView {
  id: string;
  labels: Record<string, string>;
  disabled: boolean;
  matches: boolean;
  hosts: { cluster: string; pool?: string; version: string; state: string }[];
}

export interface ZoneSummary {
  name: string;
  machines: number;
  used: number;
  disconnected: boolean;
}

export interface ZonesView {
  project: string;
  projects: string[];
  zones: ZoneSummary[];
}

export interface ZoneView extends ZoneSummary {
  /** The matching come first where there are too many to send. */
  shown: MachineView[];
  matching: number;
  filterError?: string;
}

export interface StatusView {
  now: number;
  pace: string;
  unfinishedOperations: number;
  /** When something next falls due, while an operation is unfinished. */
  nextDue?: number;
  faults: { id: string; kind: string; target: string; code?: string; delay?: string; count?: number; fired?: number }[];
}

export interface LoggedCall {
  id: number;
  /** On the machine's clock. */
  time: number;
  protocol: string;
  request: string;
  error?: { code: string; message: string };
}

export interface RequestsView {
  /** Newest first. */
  calls: LoggedCall[];
  limit: number;
}
