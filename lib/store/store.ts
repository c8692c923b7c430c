import { drizzle, type NodePgQueryResultHKT } from 'drizzle-orm/node-postgres';
import type { PgDatabase } from 'drizzle-orm/pg-core';
import pg from 'pg';

/** The database, or a transaction in it. */
export type Db = PgDatabase<NodePgQueryResultHKT>;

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
}

export function openStore({ url, secret, role }: StoreOptions): Store {
  const pool = new pg.Pool({
    connectionString: url,
    application_name: `indexloom ${role}`,
    connectionTimeoutMillis: 15_000,
    keepAlive: true,
    enableChannelBinding: true,
    max: 12,
    // These queries are short, and compiling one can take longer than running it.
    onConnect: (client) => client.query('set jit = off'),
  });
  // A connection that dies while unused must not end the process; the next query reports it.
  pool.on('error', () => undefined);
  pool.on('connect', (client) => client.on('error', () => undefined));
  return { db: drizzle(pool, { casing: 'snake_case' }), pool, secret };
}
