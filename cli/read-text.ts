import { createReadStream } from 'node:fs';
import { LIMITS } from '@/lib/model/definition/limits';
import { decodeText, unreadable } from '@/lib/model/file/decode-text';

const REASONS: Record<string, string> = {
  ENOENT: 'there is no such file',
  EISDIR: 'it is a folder',
  EACCES: 'this user may not read it',
};

/** Reads a file, or standard input for `-`, and stops at the size limit. */
export async function readText(path: string): Promise<string> {
  const chunks: Buffer[] = [];
  let size = 0;
  try {
    for await (const chunk of path === '-' ? process.stdin : createReadStream(path)) {
      chunks.push(chunk);
      size += chunk.length;
      if (size > LIMITS.fileBytes) break;
    }
  } catch (error) {
    const { code = '', message } = error as NodeJS.ErrnoException;
    throw unreadable(path, REASONS[code] ?? message);
  }
  return decodeText(path, Buffer.concat(chunks));
}
