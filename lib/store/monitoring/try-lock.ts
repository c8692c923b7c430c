import { sql, type SQL } from 'drizzle-orm';
import type { Db } from '../store';

/** False while another process is doing this chore. The lock is held until the transaction ends. */
export async function tryLock(tx: Db, chore: string): Promise<boolean> {
  const { rows } = await tx.execute<{ locked: boolean }>(
    sql`select pg_try_advisory_xact_lock(${lockKey(chore)}) as locked`,
  );
  return rows[0]?.locked === true;
}

/** The same lock, for work that cannot be left to whoever holds it. */
export async function waitForLock(tx: Db, chore: string): Promise<void> {
  await tx.execute(sql`select pg_advisory_xact_lock(${lockKey(chore)})`);
}

function lockKey(chore: string): SQL {
  return sql`hashtext(${`indexloom ${chore}`})`;
}
