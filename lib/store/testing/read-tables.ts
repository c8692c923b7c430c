import type pg from 'pg';
import { APP_SCHEMA, QUEUE_SCHEMA } from '../schema/namespace';

/** The rows of every table of the app and its queue, as JSON text, by qualified name. */
export async function readTables(pool: pg.Pool): Promise<Map<string, string[]>> {
  const tables = await pool.query<{ name: string }>(
    `select format('%I.%I', schemaname, tablename) as name from pg_tables where schemaname = any($1) order by 1`,
    [[APP_SCHEMA, QUEUE_SCHEMA]],
  );
  const contents = new Map<string, string[]>();
  for (const { name } of tables.rows) {
    const { rows } = await pool.query<{ text: string }>(`select to_json(whole)::text as text from ${name} whole`);
    contents.set(
      name,
      rows.map((row) => row.text),
    );
  }
  return contents;
}

export async function emptyAppTables(pool: pg.Pool): Promise<string[]> {
  return [...(await readTables(pool))]
    .filter(([name, rows]) => name.startsWith(`${APP_SCHEMA}.`) && rows.length === 0)
    .map(([name]) => name);
}
