import { once } from 'node:events';
import type { Client, Connection } from 'pg';
import { PassingError } from '@/lib/model/errors';
import type { Database } from '../connection/database';
import { PINNED_SETTINGS } from '../connection/settings';
import { sourceError } from '../connection/source-error';
import { quoteName, quoteText } from '../quote';
import { serverText } from '../routes/server-text';
import { decodeFrame, encodeStatus, type LogMessage } from './pgoutput';

/** Status goes out on our own timer, since a paused reader sees no pings. It is far inside any server timeout. */
const STATUS_INTERVAL_MS = 1000;

export interface ChangeStream {
  /** Rejects when the connection fails or falls silent, and never resolves. */
  failed: Promise<never>;
  /** Lets the slot move past everything up to this position. */
  acknowledge(position: bigint): void;
  resume(): void;
  close(): Promise<void>;
}

export interface StreamOptions {
  slot: string;
  publication: string;
  /** How long either side may be silent before the other gives it up. */
  silenceMs: number;
  /** Once false, the stream fails, which frees the slot for whoever reads next. */
  mayRead(): boolean;
  /** Returning false pauses the stream until `resume`. */
  onMessage(message: LogMessage): boolean;
}

/** Follows a slot from where it was last acknowledged. Resolves once the server has begun to stream. */
export async function openChangeStream(source: Database, options: StreamOptions): Promise<ChangeStream> {
  const { slot, publication, silenceMs, mayRead, onMessage } = options;
  const [{ encoding }, { decoding }] = [await source.identify(), await serverText(source)];
  const client: Client = await source.replicate();
  const connection = client.connection as Connection & { sendCopyFromChunk(frame: Buffer): void };
  const socket = connection.stream;
  let acknowledged = 0n;
  let silentTicks = 0;
  let streaming = false;

  const sendStatus = (): void => connection.sendCopyFromChunk(encodeStatus(acknowledged, true));

  const timer = setInterval(() => {
    // Ticks are counted, and not the clock, so that a process which was itself frozen does not blame the server.
    silentTicks = socket.isPaused() ? 0 : silentTicks + 1;
    if (silentTicks * STATUS_INTERVAL_MS > silenceMs)
      socket.destroy(new PassingError('source_unavailable', 'The replication connection has fallen silent.'));
    else if (!mayRead())
      socket.destroy(new PassingError('lease_lapsed', "The app's database has not answered for a while."));
    else if (streaming) sendStatus();
  }, STATUS_INTERVAL_MS);

  connection.on('copyData', ({ chunk }: { chunk: Buffer }) => {
    silentTicks = 0;
    try {
      const message = decodeFrame(chunk, decoding);
      if (message && !onMessage(message)) socket.pause();
    } catch (error) {
      // Nothing after a change that could not be handled may be acknowledged.
      connection.removeAllListeners('copyData');
      socket.destroy(error as Error);
    }
  });

  const settings = {
    ...PINNED_SETTINGS,
    wal_sender_timeout: Math.max(silenceMs, 4 * STATUS_INTERVAL_MS),
    statement_timeout: 0,
    client_encoding: encoding,
  };
  const setUp = Object.entries(settings).map(([name, value]) => `set ${name} = ${quoteText(String(value))}`);
  const publications = `'${quoteName(publication).replaceAll("'", "''")}'`;
  const failed = client
    .query(setUp.join('; '))
    .then(() =>
      client.query(
        `START_REPLICATION SLOT ${quoteName(slot)} LOGICAL 0/0 (proto_version '1', publication_names ${publications})`,
      ),
    )
    .then(
      () => Promise.reject(new PassingError('source_unavailable', 'The server ended the replication stream.')),
      (error: unknown) => Promise.reject(sourceError(error)),
    );

  async function close(): Promise<void> {
    clearInterval(timer);
    connection.removeAllListeners('copyData');
    if (streaming && socket.writable) {
      sendStatus();
      // Closing with unread input resets the connection, which would lose that last status.
      socket.resume().end();
      await once(socket, 'close', { signal: AbortSignal.timeout(500) }).catch(() => undefined);
    }
    socket.destroy();
  }

  try {
    await Promise.race([new Promise((started) => connection.once('replicationStart', started)), failed]);
  } catch (error) {
    await close();
    throw error;
  }
  streaming = true;

  return {
    failed,
    acknowledge(position) {
      if (position <= acknowledged) return;
      acknowledged = position;
      if (socket.writable) connection.sendCopyFromChunk(encodeStatus(acknowledged, false));
    },
    resume: () => void socket.resume(),
    close,
  };
}
