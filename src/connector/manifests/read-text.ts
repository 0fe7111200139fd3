import { readFileSync } from 'node:fs';
import { buffer } from 'node:stream/consumers';

const MAX_FILE_BYTES = 64 * 2 ** 20;

const IN_PLAIN_WORDS: Record<string, string> = {
  ENOENT: 'there is no such file or folder',
  ERR_ENCODING_INVALID_ENCODED_DATA: 'the file is not UTF-8 text; save it as UTF-8',
};

/** The text of a user's file, or of standard input for `-`. */
export async function readText(path: string): Promise<string> {
  const bytes = path === '-' ? await buffer(process.stdin) : readFileSync(path);
  if (bytes.length > MAX_FILE_BYTES)
    throw new Error(`the file is larger than ${MAX_FILE_BYTES / 2 ** 20} MiB; split it`);
  return new TextDecoder('utf-8', { fatal: true }).decode(bytes);
}

export function whyUnreadable(error: unknown): string {
  const { code = '', message } = error as NodeJS.ErrnoException;
  return IN_PLAIN_WORDS[code] ?? message;
}
