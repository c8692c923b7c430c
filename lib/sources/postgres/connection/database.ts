import { attempt, Semaphore, uniq } from 'es-toolkit';
import type { Client, ClientConfig, QueryResultRow } from 'pg';
import type { ResolvedConnection } from '@/lib/model/connections/connection';
import type { RowSecurity } from '@/lib/model/definition/pipeline';
import { PassingError } from '@/lib/model/errors';
import { SOURCE_REPLACED } from '@/lib/sources/feed';
import { quoteText } from '../quote';
import { clientConfigs } from './client-configs';
import { connectClient } from './connect-client';
import { endClient, poolOf, type Borrower } from './server-pool';
import { beginReadOnly } from './settings';
import { limitSilence } from './socket';
import { sourceError } from './source-error';
import { surveyServer, type Survey } from './survey-server';

const DEFAULT_TIMEOUT_MS = 60_000;
/** How long a healthy server may take over a statement that does no work. */
const GRACE_MS = 10_000;
/** The application's queries line up behind a statement that waits for a lock, so it must give up soon. */
const CHANGE_LOCK_TIMEOUT_MS = 2000;

const surveys = new WeakMap<Client, Survey>();

/** An open read-only transaction. Its holder must call `release`, once. */
export interface Transaction {
  client: Client;
  /** With `ended` false the connection is closed, since it may be in any state. */
  release(ended: boolean): void;
}

export interface Database {
  /** Under `refuse`, a query fails where a policy could hide rows from it. */
  readonly rowSecurity: RowSecurity;
  /** The same connections, as a pipeline with this `rowSecurity` reads them. */
  under(rowSecurity: RowSecurity | undefined): Database;
  /**
   * Runs `work` in a read-only transaction under the pinned settings, and maps errors with `sourceError`.
   * `timeoutMs` limits each statement, and any pause between two.
   */
  read<Result>(work: (client: Client) => Promise<Result>, options?: { timeoutMs?: number }): Promise<Result>;
  /** The same transaction, for a reader that ends it by itself. A timeout of zero is none. */
  begin(timeoutMs: number): Promise<Transaction>;
  /** The only way in which anything is changed in a source. With `rollback` it just finds out whether it could be. */
  change(statement: string, end?: 'commit' | 'rollback'): Promise<void>;
  /** A replication connection, which is outside the budget. The caller ends it. */
  replicate(config?: ClientConfig): Promise<Client>;
  /** Hosts, ports and database, as the connection names them. It holds no secret. */
  readonly address: string;
  /** The database that this source reached first. Once the address leads to another, every use fails. */
  identify(): Promise<Survey>;
  close(): Promise<void>;
}

export interface DatabaseOptions {
  /** Shown in `pg_stat_activity`, after "indexloom". */
  purpose: string;
  maxConnections?: number;
  /** For short queries that must not wait behind loads. */
  urgent?: boolean;
  /** Both look for the primary among several hosts. `require` refuses a standby, which may lack what the log has shown. */
  primary?: 'prefer' | 'require';
}

/** Connects on first use, within the process's budget for that server. */
export function openDatabase(
  connection: ResolvedConnection<'postgres'>,
  { purpose, maxConnections = 4, urgent = false, primary }: DatabaseOptions,
): Database {
  const configs = clientConfigs(connection);
  const server = uniq(configs.map(({ host, port }) => `${host}:${port}`)).join();
  // Of several hosts, the first that answers may be a standby.
  const preferred = configs.flatMap(({ demands, ...config }) =>
    primary && server.includes(',') && demands?.session === 'any'
      ? { ...config, demands: { ...demands, session: 'primary' as const } }
      : [],
  );
  const name = `indexloom ${purpose}`;
  const pool = poolOf(server);
  const places = new Semaphore(maxConnections);
  const held = new Set<Client>();
  let first: Survey | undefined;
  let closed = false;

  async function connect(extra?: ClientConfig & { replication?: 'database' }): Promise<Client> {
    const client = await connectClient(
      [...preferred, ...configs].map((config) => ({ ...config, application_name: name, ...extra })),
    );
    try {
      limitSilence(client, GRACE_MS);
      surveys.set(client, await surveyServer(client));
      limitSilence(client, 0);
      return client;
    } catch (error) {
      client.connection.stream.destroy();
      throw sourceError(error);
    }
  }

  const borrower: Borrower = {
    login: JSON.stringify([{ ...connection, name: undefined }, preferred.length]),
    urgent,
    connect: () => connect().then((client) => ({ client, spare: surveys.get(client)!.spare })),
  };
  pool.join(borrower);

  function assertExpected(client: Client): void {
    const survey = surveys.get(client)!;
    if (primary === 'require' && survey.standby) {
      throw new PassingError('source_standby', 'The source is a standby, and live sync reads only from a primary.', {
        remedy: 'Promote it, or point the connection at the primary.',
      });
    }
    if (survey.database !== (first ??= survey).database) {
      throw new PassingError(SOURCE_REPLACED, `The address of "${connection.name}" now leads to another database.`);
    }
  }

  /** A client on which `opening` has begun a transaction. */
  async function borrow(opening: string): Promise<Client> {
    for (;;) {
      const { client, fresh } = await pool.acquire(borrower);
      try {
        if (closed) throw new PassingError('source_closed', 'The connection to the source has been closed.');
        limitSilence(client, GRACE_MS);
        await client.query(`${opening}; set local application_name = ${quoteText(name)}`);
        assertExpected(client);
        return client;
      } catch (error) {
        if (!fresh && !closed) pool.discardIdle(borrower);
        pool.release(borrower, client, false);
        if (fresh || closed) throw sourceError(error);
      }
    }
  }

  async function transact(opening: string, timeoutMs: number): Promise<Transaction> {
    await places.acquire();
    const client = await borrow(opening).catch((error: unknown) => {
      places.release();
      throw error;
    });
    held.add(client);
    limitSilence(client, timeoutMs && timeoutMs + GRACE_MS);
    return {
      client,
      release(ended) {
        limitSilence(client, 0);
        held.delete(client);
        pool.release(borrower, client, ended);
        places.release();
      },
    };
  }

  const begin = (timeoutMs: number, rowSecurity: RowSecurity): Promise<Transaction> =>
    transact(beginReadOnly(timeoutMs, rowSecurity), timeoutMs);

  const shared: Pick<Database, 'address' | 'change' | 'replicate' | 'identify' | 'close'> = {
    address: `${server}/${configs[0]?.database}`,
    async change(statement, end = 'commit') {
      const transaction = await transact(
        `begin; set local lock_timeout = ${CHANGE_LOCK_TIMEOUT_MS}`,
        DEFAULT_TIMEOUT_MS,
      );
      try {
        await transaction.client.query(`${statement} ${end}`);
      } catch (error) {
        await rollBack(transaction);
        throw sourceError(error);
      }
      transaction.release(true);
    },
    async replicate(config) {
      const client = await connect({ ...config, replication: 'database' });
      const [error] = attempt(() => assertExpected(client));
      if (!error) return client;
      await endClient(client);
      throw error;
    },
    identify: async () => first ?? under().read(async () => first!),
    async close() {
      closed = true;
      await Promise.all([pool.leave(borrower), ...[...held].map(endClient)]);
    },
  };

  const under = (rowSecurity: RowSecurity = 'refuse'): Database => ({
    rowSecurity,
    under,
    ...shared,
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

/** The rows of one query, in a `read` of its own. */
export async function queryRows<Row extends QueryResultRow>(
  source: Database,
  text: string,
  { values, timeoutMs }: { values?: unknown[]; timeoutMs?: number } = {},
): Promise<Row[]> {
  return (await source.read((client) => client.query<Row>(text, values), { timeoutMs })).rows;
}

/** The same, with each row as a list of its values. */
export async function queryArrays<Value = string>(
  source: Database,
  text: string,
  options?: { timeoutMs?: number },
): Promise<Value[][]> {
  return (await source.read((client) => client.query<Value[]>({ text, rowMode: 'array' }), options)).rows;
}

/** The same source, on which no statement of `read` may take longer than this. */
export function withinTime(source: Database, limitMs: number): Database {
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
