import { findMethod } from '../../api/schema.ts';
import type { Transport } from '../../api/transport.ts';
import { computeOperations } from './operations/compute-operations.ts';
import { gkeOperations } from './operations/gke-operations.ts';
import { longRunning } from './operations/long-running.ts';
import type { OperationShape, OperationState } from './operations/operation-shape.ts';

/** Enough to find an operation again, also after a restart. */
export interface PendingOperation {
  /** The method that gave it, which tells its API and its shape. */
  method: string;
  name: string;
}

const SHAPES = [longRunning, computeOperations, gkeOperations];

/** The shape of the operations that a method returns; undefined if it does its work before it replies. */
export function shapeOf(methodId: string): OperationShape | undefined {
  const { schema, method } = findMethod(methodId);
  return SHAPES.find((shape) => shape.matches(method.response, schema.id));
}

export async function pollOperation(transport: Transport, { method, name }: PendingOperation): Promise<OperationState> {
  const shape = shapeOf(method)!;
  return shape.read(await shape.fetch(transport, findMethod(method).schema.id, name));
}
