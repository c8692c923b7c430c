import type { Client, ClientConfig } from 'pg';
import type { ResolvedConnection } from '@/lib/model/connection';
import type { RowSecurity } from '@/lib/model/pipeline';
import { clientConfigs } from './connection/client-configs';
import { createClientPool } from './connection/client-pool';
import { connectClient } from './connection/connect-client';
import { beginReadOnly } from './connection/settings';
import { limitSilence } from './connection/socket';
import { sourceError } from './connection/source-error';

const DEFAULT_TIMEOUT_MS = 60_000;
/** How long a healthy server may take over a statement that does no work. */
const GRACE_MS = 10_000;

/** An open read-only transaction. Its holder must call `release`, once. */
export interface Transaction {
  client: Client;
  /** With `ended` false the connection is closed, since it may be in any state. */
  release(ended: boolean): void;
}

export interface Source {
  /** Under `refuse`, a query fails where a policy could hide rows from it. */
  readonly rowSecurity: RowSecurity;
  /** The same connections, as a pipeline with this `rowSecurity` reads them. */
  under(rowSecurity: RowSecurity | undefined): Source;
  /**
   * Runs `work` in a read-only transaction under the pinned settings, and maps errors with `sourceError`.
   * `timeoutMs` limits each statement, and any pause between two.
   */
  read<Result>(work: (client: Client) => Promise<Result>, options?: { timeoutMs?: number }): Promise<Result>;
  /** The same transaction, for a reader that ends it by itself. A timeout of zero is none. */
  begin(timeoutMs: number): Promise<Transaction>;
  /** A connected client outside the pool, with the same address and TLS. The caller ends it. */
  connect(config?: ClientConfig & { replication?: 'database' }): Promise<Client>;
  close(): Promise<void>;
}

export interface SourceOptions {
  /** Shown in `pg_stat_activity`, after "indexloom". */
  purpose: string;
  maxConnections?: number;
}

/** Connects on first use. */
export function openSource(
  connection: ResolvedConnection<'postgres'>,
  { purpose, maxConnections = 4 }: SourceOptions,
): Source {
  const configs = clientConfigs(connection);
  const connect: Source['connect'] = (extra) =>
    connectClient(configs.map((config) => ({ ...config, application_name: `indexloom ${purpose}`, ...extra })));
  const pool = createClientPool(connect, maxConnections);

  async function begin(timeoutMs: number, rowSecurity: RowSecurity): Promise<Transaction> {
    const client = await pool
      .acquire((candidate) => {
        limitSilence(candidate, GRACE_MS);
        return candidate.query(beginReadOnly(timeoutMs, rowSecurity));
      })
      .catch((error: unknown) => Promise.reject(sourceError(error)));
    limitSilence(client, timeoutMs && timeoutMs + GRACE_MS);
    return {
      client,
      release(ended) {
        limitSilence(client, 0);
        pool.release(client, ended);
      },
    };
  }

  const under = (rowSecurity: RowSecurity = 'refuse'): Source => ({
    rowSecurity,
    under,
    connect,
    close: pool.close,
    begin: (timeoutMs) => begin(timeoutMs, rowSecurity),
    async read(work, { timeoutMs = DEFAULT_TIMEOUT_MS } = {}) {
      const transaction = await begin(timeoutMs, rowSecurity);
      try {
        return await work(transaction.client);
      } catch (error) {
        throw sourceError(error);
      } finally {
        await rollBack(transaction);
      }
    },
  });
  return under();
}

/** The same source, on which no statement of `read` may take longer than this. */
export function withinTime(source: Source, limitMs: number): Source {
  return {
    ...source,
    read: (work, { timeoutMs = limitMs } = {}) => source.read(work, { timeoutMs: Math.min(timeoutMs, limitMs) }),
  };
}

/** Rolling back, and never committing, also undoes any setting that a user's function has changed. */
export async function rollBack({ client, release }: Transaction): Promise<void> {
  limitSilence(client, GRACE_MS);
  release(await client.query('rollback').then(Boolean, () => false));
}
