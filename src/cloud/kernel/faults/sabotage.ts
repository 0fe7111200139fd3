import type { Context } from '../context.ts';
import { failOperation, type Operation, saveOperation } from '../operations/operation.ts';
import type { CloudAccess } from '../service.ts';
import { drawFault, errorOf } from './call-faults.ts';

/** Thrown to undo a call's writes while keeping its reply. */
class Undo extends Error {
  response: object = {};
}

/**
 * Runs a call so that an injected fault can fail the operation that it starts. One that knows how to abort fails
 * part-way. Any other fails with nothing done, so the call's writes are undone and only the failed operation is stored.
 */
export function runSabotaged(
  access: CloudAccess,
  methodId: string,
  work: (cloud: Context, sabotage?: (operation: Operation) => void) => object,
): object {
  let first = true;
  let undone: Operation | undefined;
  try {
    return access.run((cloud) => {
      const response = work(cloud, (operation) => {
        const fault = first ? drawFault(cloud, 'OPERATION', methodId) : undefined;
        first = false;
        if (!fault) return;
        if (operation.abort && operation.steps[0]) {
          operation.doom = { error: errorOf(fault).toStatus(), stretches: operation.steps[0].seconds > 0 ? 1 : 2 };
        } else failOperation(cloud, Object.assign((undone = operation), { abort: undefined }), errorOf(fault));
      });
      if (undone) throw Object.assign(new Undo(), { response });
      return response;
    });
  } catch (thrown) {
    if (!(thrown instanceof Undo)) throw thrown;
    access.run((cloud) => {
      drawFault(cloud, 'OPERATION', methodId);
      saveOperation(cloud, undone!);
    });
    return thrown.response;
  }
}
