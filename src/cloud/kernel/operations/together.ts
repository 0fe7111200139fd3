import { after, defineAction, runStep, type Step } from './step.ts';

interface Lane {
  step: Step;
  /** It is at work until then. */
  busyUntil?: number;
}

const runLanes = defineAction<{ lanes: Lane[] }>('kernel/together', (cloud, args, operation) => {
  const unfinished: Lane[] = [];
  let until: number | undefined;
  let waitFor: string | undefined;
  for (const lane of args.lanes) {
    let due: number | undefined = (lane.busyUntil ??= after(cloud, lane.step.seconds));
    if (due <= cloud.now) {
      const wait = runStep(cloud, lane.step, operation);
      if (!wait) continue;
      if ('again' in wait) due = lane.busyUntil = after(cloud, wait.again);
      else [due, waitFor] = [wait.until, waitFor ?? wait.waitFor];
    }
    if (due !== undefined) until = Math.min(until ?? due, due);
    unfinished.push(lane);
  }
  args.lanes = unfinished;
  return unfinished.length ? { until, waitFor } : undefined;
});

/**
 * One step that runs several side by side, and ends with the last of them. An operation waits for one condition at a
 * time, so those that wait for one should name the same.
 */
export function together(steps: Step[]): Step {
  return runLanes(0, { lanes: steps.map((step) => ({ step })) });
}
