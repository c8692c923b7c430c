import { and, eq, getTableColumns, gt, isNull, lt, sql, type SQL } from 'drizzle-orm';
import { TIMINGS, type Timings } from '@/lib/model/runs/timings';
import { runs, workers } from '../schema/runs';
import { fromNow, NOW } from '../sql';
import type { Db } from '../store';
import type { Run } from './control';
import { expectLateWrites } from './late-writes';
import { releaseRuns } from './lifecycle';
import { unlockJobs } from './queue';

/** A condition on the `workers` table. */
export const workerIsAlive: SQL = gt(workers.heartbeatAt, fromNow(-TIMINGS.leaseMs));

export async function registerWorker(db: Db, worker: typeof workers.$inferInsert): Promise<void> {
  await db.insert(workers).values(worker).onConflictDoNothing();
}

/** False when the others have given this worker up, and its runs with it. */
export async function beat(db: Db, id: string, state: { poolId?: string; memoryBytes: number }): Promise<boolean> {
  const beaten = await db
    .update(workers)
    .set({ ...state, heartbeatAt: NOW })
    .where(eq(workers.id, id));
  return beaten.rowCount === 1;
}

export async function retireWorker(db: Db, id: string): Promise<void> {
  const reason = 'Its worker shut down. The next one goes on from the checkpoints.';
  await db.transaction((tx) => removeWorkers(tx, eq(workers.id, id), reason));
}

export function reapWorkers(db: Db, { leaseMs, marginMs }: Pick<Timings, 'leaseMs' | 'marginMs'>): Promise<void> {
  const reason = 'Its worker went silent. The next one goes on from the checkpoints.';
  return db.transaction(async (tx) => {
    for (const run of await removeWorkers(tx, lt(workers.heartbeatAt, fromNow(-leaseMs)), reason))
      await expectLateWrites(tx, run, marginMs);
  });
}

/** Gives the runs that they held. */
async function removeWorkers(tx: Db, which: SQL, reason: string): Promise<Run[]> {
  const gone = await tx.delete(workers).where(which).returning();
  if (gone.length === 0) return [];
  const [ids, poolIds] = [gone.map(({ id }) => id), gone.flatMap(({ poolId }) => poolId ?? [])];
  await unlockJobs(tx, poolIds);
  return releaseRuns(tx, ids, reason);
}

/**
 * Ends the sessions of Indexloom that hold others up in a transaction, and have had no statement for a lease.
 * Postgres ends an idle one by itself, but not one that has been sent half a statement.
 */
export async function endSilentSessions(db: Db, leaseMs: number): Promise<void> {
  await db.execute(sql`
    select pg_terminate_backend(pid) from pg_stat_activity
    where usename = current_user and application_name like 'indexloom %' and wait_event_type = 'Client'
      and xact_start is not null and state_change < ${fromNow(-leaseMs)}
      and pid in (select unnest(pg_blocking_pids(pid)) from pg_stat_activity where datname = current_database())`);
}

/** The fewest live runs that any worker on the queue holds. */
export async function fewestLiveRuns(db: Db, leaseMs: number): Promise<number> {
  const [least] = await db
    .select({ held: sql`count(${runs.id})`.mapWith(Number) })
    .from(workers)
    .leftJoin(runs, and(eq(runs.workerId, workers.id), eq(runs.mode, 'live'), isNull(runs.finishedAt)))
    .where(and(eq(workers.foreground, false), gt(workers.heartbeatAt, fromNow(-leaseMs))))
    .groupBy(workers.id)
    .orderBy(sql`1`)
    .limit(1);
  return least?.held ?? 0;
}

export type Worker = typeof workers.$inferSelect & { alive: boolean; runIds: number[] };

export function readWorkers(db: Db): Promise<Worker[]> {
  const runIds = sql<number[]>`(
    select coalesce(json_agg(run.id order by run.id), '[]') from ${runs} run
    where run.finished_at is null and run.worker_id = workers.id)`;
  return db
    .select({ ...getTableColumns(workers), alive: sql<boolean>`${workerIsAlive}`, runIds })
    .from(workers)
    .orderBy(workers.startedAt);
}
