import { hash } from 'node:crypto';
import { closeSync, readSync, writeSync } from 'node:fs';
import type { Key } from '@/lib/model/documents/document';
import { openNameless, spoolError } from '../spool';

const BUCKETS = 1 << 20;
/** The place of the bucket's record before, a hash of the key, and the length of the rest. */
const HEADER_BYTES = 16;

/** Rows by key, in a file that has no name. Memory holds only the newest record of each bucket, however many there are. */
export class RowFile {
  private readonly file = openNameless();
  /** Places count from 1, so that 0 is none. */
  private readonly newest = new Float64Array(BUCKETS);
  private end = 0;

  add(key: Key, id: string, body: string): void {
    const [bucket, check] = placeOf(key);
    const record = Buffer.from(`${' '.repeat(HEADER_BYTES)}${JSON.stringify([key, id])}\n${body}`);
    record.writeDoubleLE(this.newest[bucket]!, 0);
    record.writeUInt32LE(check, 8);
    record.writeUInt32LE(record.length - HEADER_BYTES, 12);
    try {
      for (let done = 0; done < record.length;) done += writeSync(this.file, record, done, undefined, this.end + done);
    } catch (cause) {
      throw spoolError(cause);
    }
    this.newest[bucket] = this.end + 1;
    this.end += record.length;
  }

  get(key: Key): { id: string; body: string } | undefined {
    const [bucket, check] = placeOf(key);
    for (let place = this.newest[bucket]!; place > 0;) {
      const header = this.read(place - 1, HEADER_BYTES);
      if (header.readUInt32LE(8) === check) {
        const text = this.read(place - 1 + HEADER_BYTES, header.readUInt32LE(12)).toString();
        const line = text.indexOf('\n');
        const [found, id] = JSON.parse(text.slice(0, line)) as [Key, string];
        if (found === key) return { id, body: text.slice(line + 1) };
      }
      place = header.readDoubleLE(0);
    }
    return undefined;
  }

  close(): void {
    closeSync(this.file);
  }

  private read(at: number, length: number): Buffer {
    const bytes = Buffer.allocUnsafe(length);
    readSync(this.file, bytes, 0, length, at);
    return bytes;
  }
}

function placeOf(key: Key): [bucket: number, check: number] {
  const digest = hash('md5', key, 'buffer');
  return [digest.readUInt32LE(0) % BUCKETS, digest.readUInt32LE(4)];
}
