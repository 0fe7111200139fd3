/** Slipway beside something else that does the same work. */
export interface Comparison {
  work: string;
  beside: string;
  unit: string;
  /** For Slipway's figure divided by the other's. */
  goal: { atMost: number } | { atLeast: number };
  rounds: number;
  /** Each does the work once, and gives its figure. */
  slipway(): Promise<number>;
  other(): Promise<number>;
}

/** What each file in `rows/` exports as `row`. What it starts through `processes.ts` is cleared away after it. */
export type Row = () => Promise<Comparison[]>;
