import { randomUUID } from 'node:crypto';
import { closeSync, openSync, readSync, unlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { PassingError } from '@/lib/model/errors';

/**
 * A queue of blocks on disk. The file has no name, so nobody else can open it, and it goes with the process.
 * Writes are synchronous: a slow disk then slows the socket that feeds it, and nothing piles up in memory.
 */
export class Spool {
  private file?: number;
  private readonly lengths: number[] = [];
  private readAt = 0;

  get isEmpty(): boolean {
    return this.lengths.length === 0;
  }

  push(block: Buffer): void {
    try {
      writeFileSync((this.file ??= openNameless()), block);
    } catch (cause) {
      const message = `Rows that wait for the destination cannot be kept in ${tmpdir()}: ${(cause as Error).message}`;
      throw new PassingError('spool_failed', message, { remedy: 'Make room there, or set TMPDIR.', cause });
    }
    this.lengths.push(block.length);
  }

  shift(): Buffer {
    const block = Buffer.allocUnsafe(this.lengths.shift()!);
    this.readAt += readSync(this.file!, block, 0, block.length, this.readAt);
    if (this.isEmpty) this.close();
    return block;
  }

  close(): void {
    if (this.file !== undefined) closeSync(this.file);
    [this.file, this.readAt, this.lengths.length] = [undefined, 0, 0];
  }
}

function openNameless(): number {
  const path = join(tmpdir(), `indexloom-${randomUUID()}`);
  const file = openSync(path, 'wx+', 0o600);
  unlinkSync(path);
  return file;
}
