import type { Metric_MetricId, OperationStage, OperationStage_Stage } from '../../../api/generated/gkeonprem.v1.ts';
import { toTimestamp } from '../../../api/time.ts';
import type { Context } from '../../kernel/context.ts';
import type { Operation } from '../../kernel/operations/operation.ts';
import { defineAction, type Step } from '../../kernel/operations/step.ts';

function stagesOf({ details }: Operation): OperationStage[] {
  return ((details.progress ??= { stages: [] }) as { stages: OperationStage[] }).stages;
}

export const currentStage = (operation: Operation): OperationStage | undefined => stagesOf(operation).at(-1);

/** Ends the stage that is running, if one is. */
export function endStage(cloud: Context, operation: Operation, state: 'SUCCEEDED' | 'FAILED'): void {
  const stage = currentStage(operation);
  if (stage?.state === 'RUNNING') Object.assign(stage, { state, endTime: toTimestamp(cloud.now) });
}

export function reportMetrics(operation: Operation, counts: Partial<Record<Metric_MetricId, number>>): void {
  const entries = Object.entries(counts) as [Metric_MetricId, number][];
  currentStage(operation)!.metrics = entries.map(([metric, count]) => ({ metric, intValue: String(count) }));
}

const begin = defineAction<{ stage: OperationStage_Stage; seconds: number }>(
  'bare-metal/stage',
  (cloud, { stage, seconds }, operation) => {
    if (currentStage(operation)?.stage === stage) return undefined;
    endStage(cloud, operation, 'SUCCEEDED');
    stagesOf(operation).push({ stage, state: 'RUNNING', startTime: toTimestamp(cloud.now) });
    return { again: seconds };
  },
);

/** Begins a stage of an operation's progress and spends some time in it. It lasts until the next begins. */
export const stageStep = (stage: OperationStage_Stage, seconds: number): Step => begin(0, { stage, seconds });
