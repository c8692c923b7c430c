import { sql } from 'drizzle-orm';
import type { Db } from '../store';

/** False while another worker is doing this chore. The lock is held until the transaction ends. */
export async function tryLock(tx: Db, chore: string): Promise<boolean> {
  const { rows } = await tx.execute<{ locked: boolean }>(
    sql`select pg_try_advisory_xact_lock(hashtext(${`indexloom ${chore}`})) as locked`,
  );
  return rows[0]?.locked === true;
}
