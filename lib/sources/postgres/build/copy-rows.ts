import { attempt } from 'es-toolkit';
import type { Connection, Submittable } from 'pg';
import { PassingError } from '@/lib/model/errors';
import { Spool } from '@/lib/sources/spool';
import { rollBack, type Database } from '../connection/database';
import { cancelQuery, limitSilence } from '../connection/socket';
import { sourceError } from '../connection/source-error';

/** Rows that the consumer has yet to take are kept in memory up to this size, and on disk beyond it. */
const MEMORY_BYTES = 8 * 1024 * 1024;
const BATCH_BYTES = 512 * 1024;
/** What holding a row costs besides its bytes. */
const ROW_OVERHEAD_BYTES = 256;
const HEADER_BYTES = 19;
const LONGEST_SILENCE_MS = 60 * 60_000;

export interface CopyRequest<Row> {
  sql: string;
  /** Zero is no limit. */
  timeoutMs: number;
  /** The buffers are valid only during the call. */
  decode(columns: (Buffer | null)[]): Row;
  signal?: AbortSignal;
}

/**
 * Streams a query's rows as raw bytes, in batches. Rows that came before an error are yielded before it is thrown.
 * The server is read to the end however slow the consumer is, so the query's locks never wait for it.
 */
export async function* copyRows<Row>(source: Database, request: CopyRequest<Row>): AsyncGenerator<Row[]> {
  const { signal, timeoutMs } = request;
  signal?.throwIfAborted();
  const transaction = await source.begin(timeoutMs);
  const { client } = transaction;
  const batches: { rows: Row[]; bytes: number }[] = [];
  const spool = new Spool();
  let filling = { rows: [] as Row[], raw: [] as Buffer[], bytes: 0, spilled: false };
  let queuedBytes = 0;
  let start = HEADER_BYTES;
  let ended = false;
  let failure: unknown;
  let wake = (): void => undefined;

  function closeBatch(): void {
    const { rows, raw, bytes } = filling;
    if (raw.length > 0) spool.push(Buffer.concat(raw));
    if (rows.length > 0) {
      batches.push({ rows, bytes });
      queuedBytes += bytes;
    }
    // Once rows are on disk, later ones queue behind them.
    filling = { rows: [], raw: [], bytes: 0, spilled: queuedBytes >= MEMORY_BYTES || !spool.isEmpty };
    wake();
  }

  /** The connection goes back to the pool as soon as the query ends, whatever the consumer has yet to take. */
  function end(release: () => void, error?: unknown): void {
    if (ended) return;
    ended = true;
    release();
    const [unsaved] = attempt(closeBatch);
    failure = error ?? unsaved;
    wake();
  }

  const abandon = (error?: unknown): void =>
    end(() => {
      filling.raw = [];
      cancelQuery(client);
      transaction.release(false);
    }, error);
  const onAbort = (): void => abandon(signal?.reason);

  const query = {
    submit: (connection: Connection) => connection.query(`copy (${request.sql}) to stdout (format binary); rollback`),
    // The server sends each row as one message, and the header along with the first.
    handleCopyData({ chunk }: { chunk: Buffer }) {
      const at = start;
      start = 0;
      if (ended || chunk.readInt16BE(at) < 0) return;
      try {
        if (filling.spilled) filling.raw.push(Buffer.from(chunk.subarray(at)));
        else filling.rows.push(request.decode(splitRow(chunk, at).columns));
        filling.bytes += chunk.length + ROW_OVERHEAD_BYTES;
        if (filling.bytes >= BATCH_BYTES) closeBatch();
      } catch (error) {
        abandon(error);
      }
    },
    handleCommandComplete: () => undefined,
    handleReadyForQuery: () => end(() => transaction.release(true)),
    // A connection that was given up for its silence may have left the query running.
    handleError: (error: Error) =>
      error instanceof PassingError ? abandon(error) : end(() => void rollBack(transaction), sourceError(error)),
  };

  function nextBatch(): Row[] {
    const batch = batches.shift();
    queuedBytes -= batch?.bytes ?? 0;
    if (batch) return batch.rows;
    const [block, rows] = [spool.shift(), [] as Row[]];
    for (let at = 0; at < block.length;) {
      const row = splitRow(block, at);
      rows.push(request.decode(row.columns));
      at = row.end;
    }
    return rows;
  }

  try {
    signal?.addEventListener('abort', onAbort);
    limitSilence(client, (timeoutMs || LONGEST_SILENCE_MS) + 10_000);
    if (signal?.aborted) onAbort();
    else client.query(query as Submittable);
    for (;;) {
      signal?.throwIfAborted();
      if (batches.length > 0 || !spool.isEmpty) yield nextBatch();
      else if (ended) break;
      else await new Promise<void>((resolve) => (wake = resolve));
    }
    if (failure) throw failure;
  } finally {
    signal?.removeEventListener('abort', onAbort);
    abandon();
    spool.close();
  }
}

/** One row of COPY's binary format: https://www.postgresql.org/docs/current/sql-copy.html */
function splitRow(bytes: Buffer, start: number): { columns: (Buffer | null)[]; end: number } {
  const count = bytes.readInt16BE(start);
  const columns: (Buffer | null)[] = [];
  let end = start + 2;
  while (columns.length < count) {
    const length = bytes.readInt32BE(end);
    const next = end + 4 + Math.max(length, 0);
    columns.push(length < 0 ? null : bytes.subarray(end + 4, next));
    end = next;
  }
  return { columns, end };
}
