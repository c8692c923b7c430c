import { sql } from 'drizzle-orm';
import { ranges } from '../schema/generations';
import { QUEUE_SCHEMA } from '../schema/namespace';
import { runs } from '../schema/runs';
import type { Db } from '../store';

const queue = sql.identifier(QUEUE_SCHEMA);

/**
 * Offers runs that nobody holds to the workers. A job is only an invitation: the run's own row decides who gets it,
 * so a job may be lost or repeated. Its flag lets a busy worker leave it to others.
 */
export async function offerRuns(db: Db, runId?: number): Promise<void> {
  await db.execute(sql`
    select ${queue}.add_job('run', json_build_object('runId', id), job_key := 'run:' || id, max_attempts := 1,
      flags := array[case when mode = 'live' then 'live' else 'batch' end])
    from ${runs}
    where finished_at is null and worker_id is null and not foreground ${runId === undefined ? sql`` : sql`and id = ${runId}`}
    order by id`);
}

/** Invites one more worker to each load that has ranges to spare. Whoever accepts invites the next. */
export async function offerRanges(db: Db): Promise<void> {
  await db.execute(sql`
    select ${queue}.add_job('ranges', json_build_object('runId', id), job_key := 'ranges:' || id, max_attempts := 1,
      flags := array['batch', 'run:' || id])
    from ${runs} run
    where finished_at is null and worker_id is not null and request is null and not foreground
      and exists (select from ${ranges} where run_id = run.id and shared and not done and leased_until is null)`);
}

export async function unlockJobs(db: Db, poolIds: string[]): Promise<void> {
  await db.execute(sql`select ${queue}.force_unlock_workers(${sql.param(poolIds)}::text[])`);
}
