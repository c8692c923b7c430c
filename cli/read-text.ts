import { isUtf8 } from 'node:buffer';
import { createReadStream } from 'node:fs';
import { IndexloomError } from '@/lib/model/errors';
import { LIMITS } from '@/lib/model/limits';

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
      size += chunk.length;
      if (size > LIMITS.fileBytes) break;
      chunks.push(chunk);
    }
  } catch (error) {
    const { code = '', message } = error as NodeJS.ErrnoException;
    throw unreadable(path, REASONS[code] ?? message);
  }
  if (size > LIMITS.fileBytes)
    throw unreadable(path, `it is larger than the limit of ${LIMITS.fileBytes / 2 ** 20} MB`);
  const bytes = Buffer.concat(chunks);
  if (!isUtf8(bytes) || bytes.includes(0)) throw unreadable(path, 'it is not UTF-8 text', 'Save it as UTF-8.');
  return bytes.toString();
}

function unreadable(path: string, reason: string, remedy?: string): IndexloomError {
  return new IndexloomError('unreadable_file', `Cannot read ${path}: ${reason}.`, { remedy });
}
