import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { gunzipSync, gzipSync } from 'node:zlib';
import { ApiError } from '../../../api/api-error.ts';
import { collectionById } from './collection.ts';
import { type Database, dataFile, openDatabase } from './database.ts';

const MAX_UNPACKED_BYTES = 2 ** 30;

const scratchFolder = (): string => mkdtempSync(join(tmpdir(), 'slipway-snapshot-'));

/** A snapshot is the data file, gzipped, so it has the same format number and takes the same migrations. */
export function packSnapshot(database: Database): Buffer {
  const folder = scratchFolder();
  try {
    database.run('vacuum into ?', dataFile(folder));
    return gzipSync(readFileSync(dataFile(folder)), { level: 3 });
  } finally {
    rmSync(folder, { recursive: true });
  }
}

/** Opens a snapshot as a database of today's format, which is gone once it is closed. */
export function unpackSnapshot(snapshot: Buffer): Database {
  const folder = scratchFolder();
  let database: Database | undefined;
  function close(): void {
    database?.close();
    rmSync(folder, { recursive: true });
  }
  try {
    writeFileSync(dataFile(folder), gunzipSync(snapshot, { maxOutputLength: MAX_UNPACKED_BYTES }));
    database = openDatabase(folder);
    const [verdict] = database.get<[string]>('pragma quick_check(1)')!;
    if (verdict !== 'ok') throw new Error(verdict);
    // An empty file would open as an empty cloud.
    if (!database.get('select 1 from resources limit 1')) throw new Error('it holds nothing');
    for (const [id] of database.all<[string]>('select distinct collection from resources')) collectionById(id);
    return { ...database, close };
  } catch (error) {
    close();
    const cause = (error as Error).message
      .replaceAll(dataFile(folder), 'it')
      .replace('. It has been left as it is.', '');
    throw new ApiError('INVALID_ARGUMENT', `The snapshot cannot be read, and nothing was changed: ${cause}`);
  }
}
