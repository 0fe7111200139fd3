import { createHash } from 'node:crypto';
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';

/** One hash of some files and of everything in some folders, by which a step of the build knows that it can be skipped. */
export function hashFiles(files: string[], folders: string[]): string {
  const within = folders.flatMap((folder) =>
    readdirSync(folder, { recursive: true, encoding: 'utf8' }).map((file) => join(folder, file)),
  );
  const hash = createHash('sha256');
  for (const file of [...files, ...within.sort()])
    if (statSync(file).isFile()) hash.update(file).update(readFileSync(file));
  return hash.digest('hex');
}
