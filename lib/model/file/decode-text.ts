import { attempt } from 'es-toolkit';
import { LIMITS } from '../definition/limits';
import { IndexloomError } from '../errors';

/** A reader need not pass more than one byte over the limit. */
export function decodeText(name: string, bytes: Uint8Array): string {
  if (bytes.length > LIMITS.fileBytes) {
    throw unreadable(name, `it is larger than the limit of ${LIMITS.fileBytes / 2 ** 20} MB`);
  }
  const [, text] = attempt(() => new TextDecoder('utf-8', { fatal: true }).decode(bytes));
  if (text === null || text.includes('\0')) throw unreadable(name, 'it is not UTF-8 text', 'Save it as UTF-8.');
  return text;
}

export function unreadable(name: string, reason: string, remedy?: string): IndexloomError {
  return new IndexloomError('unreadable_file', `Cannot read ${name}: ${reason}.`, { remedy });
}
