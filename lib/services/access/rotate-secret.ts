import { sql } from 'drizzle-orm';
import { attempt } from 'es-toolkit';
import { decrypt, encrypt } from '@/lib/store/encryption';
import { sessions } from '@/lib/store/schema/access';
import { APP_SCHEMA } from '@/lib/store/schema/namespace';
import type { Store } from '@/lib/store/store';
import { atomically, audit, requireRole, type Context } from '../context';

/**
 * Encrypts every stored secret again, from the store's secret to `next`, all or nothing, and signs everyone out.
 * What `next` already opens is left alone, so it is safe to repeat. Gives the number that it rewrote.
 */
export async function rotateSecret(caller: Context, next: string): Promise<number> {
  requireRole(caller, 'admin');
  return atomically(caller, async (context) => {
    const { db } = context.store;
    const { rows } = await db.execute<{ table: string; column: string }>(sql`
      select table_name as table, column_name as column from information_schema.columns
      where table_schema = ${APP_SCHEMA} and starts_with(column_name, 'sealed_')`);
    let rewritten = 0;
    for (const { table, column } of rows) rewritten += await reseal(context.store, table, column, next);
    await db.delete(sessions);
    await audit(context, 'secret.rotate', { name: 'INDEXLOOM_SECRET' });
    return rewritten;
  });
}

async function reseal({ db, secret }: Store, tableName: string, columnName: string, next: string): Promise<number> {
  const table = sql`${sql.identifier(APP_SCHEMA)}.${sql.identifier(tableName)}`;
  const column = sql.identifier(columnName);
  const { rows } = await db.execute<{ sealed: string }>(
    sql`select ${column} as sealed from ${table} where ${column} is not null for update`,
  );
  const stale = rows.filter(({ sealed }) => attempt(() => decrypt(next, sealed))[0]);
  for (const { sealed } of stale) {
    await db.execute(
      sql`update ${table} set ${column} = ${encrypt(next, decrypt(secret, sealed))} where ${column} = ${sealed}`,
    );
  }
  return stale.length;
}
