import { randomBytes } from 'node:crypto';
import pg from 'pg';
import { waitFor } from '../wait-for';
import { ensureDatabase, withClient } from '../with-client';
import { testServers } from './test-servers';

export interface TestDatabase {
  name: string;
  url: string;
  /** The rows of the last statement. Calls may use different connections, so keep a transaction within one. */
  query<Row extends pg.QueryResultRow = pg.QueryResultRow>(sql: string, params?: unknown[]): Promise<Row[]>;
  /** Drops it, with its replication slots, whoever is still connected. */
  drop(): Promise<void>;
}

/** Legal without quotes as the name of a database, a role or an index. */
export function uniqueName(prefix = 'test'): string {
  return `${prefix}_${randomBytes(5).toString('hex')}`;
}

/** A new database in which `sql` has been run, on the shared server unless another is given. */
export async function createTestDatabase(
  sql?: string,
  serverUrl = testServers().postgres.url,
  template?: string,
): Promise<TestDatabase> {
  const name = uniqueName();
  const url = await ensureDatabase(serverUrl, name, template);
  const pool = new pg.Pool({ connectionString: url, max: 5, allowExitOnIdle: true });
  pool.on('error', () => undefined);

  const database: TestDatabase = {
    name,
    url,
    query: async (text, params) => [await pool.query(text, params)].flat().at(-1)?.rows ?? [],
    async drop() {
      await pool.end();
      await waitFor(() => withClient(serverUrl, (client) => dropDatabase(client, name)), { what: `${name} to drop` });
    },
  };
  if (sql) await database.query(sql);
  return database;
}

export async function dropDatabase(client: pg.Client, name: string): Promise<true> {
  await client.query('SELECT pg_terminate_backend(active_pid) FROM pg_replication_slots WHERE database = $1', [name]);
  await client.query(`DROP DATABASE IF EXISTS ${name} WITH (FORCE)`);
  return true;
}
