import { readFileSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';

export interface FileKind {
  noun: string;
  recognises(content: Buffer): boolean;
}

function mayReplace(file: string, kind: FileKind): boolean {
  const found = statSync(file, { throwIfNoEntry: false });
  return !found || (found.isFile() && (found.size === 0 || kind.recognises(readFileSync(file))));
}

/**
 * Writes a file that only its owner can read. It replaces only one of the same kind, as a slip of the name would
 * otherwise cost a manifest or the cloud itself, and does so in one step, so that a failure leaves the earlier one whole.
 */
export function saveFile(file: string, content: string | Buffer, kind: FileKind): void {
  if (!mayReplace(file, kind))
    throw new Error(`${file} exists and is not a ${kind.noun}, so it was left as it is. Give another name`);
  const partial = `${file}.${process.pid}.partial`;
  try {
    writeFileSync(partial, content, { mode: 0o600, flush: true });
    renameSync(partial, file);
  } catch (error) {
    const reason = (error as Error).message.replace(partial, () => file);
    throw new Error(`Cannot save the ${kind.noun}: ${reason}`, { cause: error });
  } finally {
    rmSync(partial, { force: true });
  }
}
