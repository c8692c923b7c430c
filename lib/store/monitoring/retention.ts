import { sql, type SQL, type Table } from 'drizzle-orm';
import { WINDOWS } from '@/lib/model/monitoring/sample-window';
import { generations } from '../schema/generations';
import { alertDeliveries } from '../schema/monitoring';
import { runEvents, runs, samples } from '../schema/runs';
import type { Db } from '../store';
import { tryLock } from './try-lock';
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

/**
 * Live sync is sampled every few seconds, and only the charts of the last hour need that. Before it, the last sample
 * of each step of the day's chart takes that step's peaks and the others go, so a week's chart reads few rows.
 */
export async function thinSamples(db: Db): Promise<void> {
  const step = sql`make_interval(secs => ${WINDOWS['24h'].stepSeconds})`;
  await db.transaction(async (tx) => {
    if (!(await tryLock(tx, 'thin samples'))) return;
    await tx.execute(sql`
      with steps as (
        select max(id) as last_id, array_agg(id) as ids, max(documents) as documents, max(lag_ms) as lag_ms,
          max(backlog) as backlog, max(retained_wal_bytes) as retained_wal_bytes
        from ${samples} sample
        where at < date_bin(${step}, now() - interval '1 hour', 'epoch')
          -- A run's last measures say how fresh it left the index, so they stay as they are.
          and id not in (select max(id) from ${samples} where lag_ms is not null group by run_id)
        group by run_id, date_bin(${step}, at, 'epoch') having count(*) > 1
      ), merged as (
        update ${samples} set documents = steps.documents, lag_ms = steps.lag_ms, backlog = steps.backlog,
          retained_wal_bytes = steps.retained_wal_bytes
        from steps where id = last_id
      )
      delete from ${samples} where id in (select unnest(array_remove(ids, last_id)) from steps)`);
  });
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
