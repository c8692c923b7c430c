import { sumBy } from 'es-toolkit';
import type { BatchOptions } from '@/lib/model/engines/batch-options';
import type { Operation } from './writer';

const SMALLEST_SHARE = 1 / 16;
const RECOVERY = 1.25;
/** About what an engine's framing adds to an operation, beside its id. */
const FRAMING_BYTES = 24;

function sizeOf({ id, body }: Operation): number {
  return id.length + (body?.length ?? 0) + FRAMING_BYTES;
}

/** How much to send at once: half as much after a passing failure, and a little more after each success. */
export class Pace {
  private share = 1;
  private maxBytes: number;

  constructor(private readonly options: Pick<BatchOptions, 'batchSize' | 'maxBatchBytes' | 'concurrency'>) {
    this.maxBytes = options.maxBatchBytes;
  }

  get concurrency(): number {
    return Math.ceil(this.options.concurrency * this.share);
  }

  /** The batch that begins at `start`. A document over the limit goes alone. */
  cut(operations: Operation[], start = 0): Operation[] {
    const last = Math.min(operations.length, start + Math.ceil(this.options.batchSize * this.share));
    let room = Math.min(this.maxBytes, this.options.maxBatchBytes * this.share);
    let end = start;
    for (; end < last; end++) {
      room -= sizeOf(operations[end] as Operation);
      if (room < 0 && end > start) break;
    }
    return operations.slice(start, end);
  }

  slowDown(): void {
    this.share = Math.max(SMALLEST_SHARE, this.share / 2);
  }

  speedUp(): void {
    this.share = Math.min(1, this.share * RECOVERY);
  }

  /** Lowers the size of requests for good, since a server that refused one as too large will do so again. */
  stayBelow(refused: Operation[]): void {
    this.maxBytes = Math.min(this.maxBytes, sumBy(refused, sizeOf) / 2);
  }
}
