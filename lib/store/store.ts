import { drizzle, type NodePgQueryResultHKT } from 'drizzle-orm/node-postgres';
import type { PgDatabase } from 'drizzle-orm/pg-core';
import pg from 'pg';
import { TIMINGS } from '@/lib/model/runs/timings';
import type { Environment } from '@/lib/model/connections/resolve';

/** The database, or a transaction in it. */
export type Db = PgDatabase<NodePgQueryResultHKT>;

/** A transaction that holds the lease of a run or of a range. A write that asks for one cannot be made without. */
export type Fenced = Db & { readonly fenced: unique symbol };

/** The app's own database, and the key to the secrets in it. */
export interface Store {
  db: Db;
  pool: pg.Pool;
  secret: string;
}

export interface StoreOptions {
  url: string;
  secret: string;
  /** Shown in `pg_stat_activity`. */
  role: string;
  /** How long a process may be silent inside a transaction. */
  silenceMs?: number;
}

export function openStore({ url, secret, role, silenceMs = TIMINGS.leaseMs }: StoreOptions): Store {
  const settings = [
    // These queries are short, and compiling one can take longer than running it.
    'jit = off',
    // A process that freezes, or whose machine dies, must not keep its locks: nobody could take its runs over.
    `idle_in_transaction_session_timeout = ${silenceMs}`,
    // A machine that dies in the middle of a statement does not count as idle.
    'tcp_keepalives_idle = 10',
    'tcp_keepalives_interval = 5',
    'tcp_user_timeout = 30000',
  ];
  const pool = new pg.Pool({
    connectionString: url,
    application_name: `indexloom ${role}`,
    connectionTimeoutMillis: 15_000,
    keepAlive: true,
    keepAliveInitialDelayMillis: 10_000,
    enableChannelBinding: true,
    max: 12,
    onConnect: (client) => client.query(settings.map((setting) => `set ${setting}`).join('; ')),
  });
  // A connection that dies while unused must not end the process; the next query reports it.
  pool.on('error', () => undefined);
  pool.on('connect', (client) => client.on('error', () => undefined));
  return { db: drizzle(pool, { casing: 'snake_case' }), pool, secret };
}

/** Runs `work` with a store whose queries share one transaction. Nested calls become savepoints. */
export function inTransaction<Result>(store: Store, work: (store: Store) => Promise<Result>): Promise<Result> {
  return store.db.transaction((db) => work({ ...store, db }));
}

const CODES =
  /^(08...|25P03|57P0[123]|53300|40001|40P01|E(CONN\w+|PIPE|TIMEDOUT|HOSTUNREACH|NETUNREACH|AI_AGAIN|NOTFOUND))$/;

/** `pg` gives these failures no code. */
const MESSAGES = /^(Connection terminated|timeout exceeded when trying to connect|Client (has|was) .* not queryable)/;

/** Whether the app's database was away, or aborted a transaction that is worth trying again. */
export function isStoreOutage(error: unknown): boolean {
  if (!(error instanceof Error) || 'report' in error) return false;
  return (
    ('code' in error && CODES.test(String(error.code))) || MESSAGES.test(error.message) || isStoreOutage(error.cause)
  );
}

/** The app's database, with the variables that its connections' references are read from. */
export interface StoreContext {
  store: Store;
  env: Environment;
}
