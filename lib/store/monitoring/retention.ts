import { sql, type SQL, type Table } from 'drizzle-orm';
import { generations } from '../schema/generations';
import { alertDeliveries } from '../schema/monitoring';
import { runEvents, runs, samples } from '../schema/runs';
import type { Db } from '../store';
import { tellingRunIds } from './health-facts';

const ROWS_PER_STATEMENT = 2000;

export type RetentionDays = Record<'runs' | 'events' | 'samples', number>;

/** Answers with how many rows of each kind went. */
export async function deleteOldHistory(db: Db, days: RetentionDays): Promise<Record<keyof RetentionDays, number>> {
  const before = (kind: keyof RetentionDays): SQL => sql`now() - make_interval(days => ${days[kind]})`;
  await deleteWhere(db, alertDeliveries, sql`created_at < ${before('events')} and status <> 'pending'`);
  return {
    // A run with a generation built an index that is in use, or holds the checkpoints that a resume needs.
    runs: await deleteWhere(
      db,
      runs,
      sql`created_at < ${before('runs')} and finished_at < ${before('runs')}
        and id not in (select run_id from ${generations}) and id not in (${tellingRunIds()})`,
    ),
    events: await deleteWhere(db, runEvents, sql`at < ${before('events')} and phase is null`),
    samples: await deleteWhere(
      db,
      samples,
      sql`at < ${before('samples')} and id not in (
        select max(sample.id) from ${samples} sample join ${runs} run on run.id = sample.run_id
        where run.finished_at is null group by run.id)`,
    ),
  };
}

/** In short statements that pass over locked rows, so that neither a run nor another pruner is kept waiting. */
async function deleteWhere(db: Db, table: Table, condition: SQL): Promise<number> {
  let total = 0;
  for (;;) {
    const { rowCount } = await db.execute(sql`
      delete from ${table} where id = any(array(
        select id from ${table} where ${condition} limit ${ROWS_PER_STATEMENT} for update skip locked))`);
    total += rowCount ?? 0;
    if (rowCount !== ROWS_PER_STATEMENT) return total;
  }
}
