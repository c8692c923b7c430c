import type { Connection, Submittable } from 'pg';
import { PassingError } from '@/lib/model/errors';
import { cancelQuery, limitSilence } from '../connection/socket';
import { isTimeout, sourceError } from '../connection/source-error';
import { rollBack, type Source } from '../source';

/** The server is read this far ahead of the consumer, so that a usual range is fetched in one short query. */
const READ_AHEAD_BYTES = 8 * 1024 * 1024;
const BATCH_BYTES = 512 * 1024;
/** What holding a row costs besides its bytes. */
const ROW_OVERHEAD_BYTES = 256;
const HEADER_BYTES = 19;
const LONGEST_SILENCE_MS = 60 * 60_000;

export interface CopyRequest<Row> {
  sql: string;
  /** Zero for a query that lasts as long as its consumer takes. */
  timeoutMs: number;
  /** The buffers are valid only during the call. */
  decode(columns: (Buffer | null)[]): Row;
  signal?: AbortSignal;
}

/** Streams a query's rows as raw bytes, in batches. Rows that came before an error are yielded before it is thrown. */
export async function* copyRows<Row>(source: Source, request: CopyRequest<Row>): AsyncGenerator<Row[]> {
  const { signal, timeoutMs } = request;
  signal?.throwIfAborted();
  const transaction = await source.begin(timeoutMs);
  const { client } = transaction;
  const socket = client.connection.stream;
  const batches: Row[][] = [];
  let filling = { rows: [] as Row[], bytes: 0 };
  let queuedBytes = 0;
  const sizes: number[] = [];
  let start = HEADER_BYTES;
  let stalled = false;
  let ended = false;
  let failure: unknown;
  let wake = (): void => undefined;

  function closeBatch(): void {
    if (filling.rows.length > 0) {
      batches.push(filling.rows);
      sizes.push(filling.bytes);
      queuedBytes += filling.bytes;
      filling = { rows: [], bytes: 0 };
    }
    wake();
  }

  function listen(reading: boolean): void {
    if (reading) socket.resume();
    else socket.pause();
    stalled ||= !reading;
    limitSilence(client, reading ? (timeoutMs || LONGEST_SILENCE_MS) + 10_000 : 0);
  }

  /** The connection goes back to the pool as soon as the query ends, whatever the consumer has yet to take. */
  function end(release: () => void, error?: unknown): void {
    if (ended) return;
    ended = true;
    failure = error;
    socket.resume();
    release();
    closeBatch();
  }

  const abandon = (error?: unknown): void =>
    end(() => {
      cancelQuery(client);
      transaction.release(false);
    }, error);
  const onAbort = (): void => abandon(signal?.reason);

  const query = {
    submit: (connection: Connection) => connection.query(`copy (${request.sql}) to stdout (format binary); rollback`),
    // The server sends each row as one message, and the header along with the first.
    handleCopyData({ chunk }: { chunk: Buffer }) {
      const columns = ended ? undefined : splitRow(chunk, start);
      start = 0;
      if (!columns) return;
      try {
        filling.rows.push(request.decode(columns));
      } catch (error) {
        return abandon(error);
      }
      filling.bytes += chunk.length + ROW_OVERHEAD_BYTES;
      if (filling.bytes < BATCH_BYTES) return;
      closeBatch();
      if (queuedBytes >= READ_AHEAD_BYTES) listen(false);
    },
    handleCommandComplete: () => undefined,
    handleReadyForQuery: () => end(() => transaction.release(true)),
    // A connection that was given up for its silence may have left the query running.
    handleError: (error: Error) =>
      error instanceof PassingError ? abandon(error) : end(() => void rollBack(transaction), explain(error, stalled)),
  };

  try {
    signal?.addEventListener('abort', onAbort);
    listen(true);
    if (signal?.aborted) onAbort();
    else client.query(query as Submittable);
    while (batches.length > 0 || !ended) {
      if (batches.length === 0) await new Promise<void>((resolve) => (wake = resolve));
      signal?.throwIfAborted();
      const batch = batches.shift();
      queuedBytes -= sizes.shift() ?? 0;
      if (!ended && socket.isPaused() && queuedBytes < READ_AHEAD_BYTES) listen(true);
      if (batch) yield batch;
    }
    if (failure) throw failure;
  } finally {
    signal?.removeEventListener('abort', onAbort);
    abandon();
  }
}

function splitRow(message: Buffer, start: number): (Buffer | null)[] | undefined {
  const count = message.readInt16BE(start);
  if (count < 0) return undefined;
  const columns: (Buffer | null)[] = [];
  for (let at = start + 2; columns.length < count;) {
    const length = message.readInt32BE(at);
    const next = at + 4 + Math.max(length, 0);
    columns.push(length < 0 ? null : message.subarray(at + 4, next));
    at = next;
  }
  return columns;
}

function explain(error: Error, stalled: boolean): Error {
  if (!stalled || !isTimeout(error)) return sourceError(error);
  return new PassingError('source_timeout', 'A query timed out while it waited for the destination.', { cause: error });
}
