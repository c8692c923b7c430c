import { and, eq, getTableColumns, gt, isNull, lt, sql, type SQL } from 'drizzle-orm';
import { TIMINGS } from '@/lib/model/runs/timings';
import { runs, workers } from '../schema/runs';
import { fromNow, NOW } from '../sql';
import type { Db } from '../store';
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

export function retireWorker(db: Db, id: string): Promise<void> {
  return removeWorkers(db, eq(workers.id, id), 'Its worker shut down. The next one goes on from the checkpoints.');
}

export function reapWorkers(db: Db, leaseMs: number): Promise<void> {
  const silent = lt(workers.heartbeatAt, fromNow(-leaseMs));
  return removeWorkers(db, silent, 'Its worker went silent. The next one goes on from the checkpoints.');
}

function removeWorkers(db: Db, which: SQL, reason: string): Promise<void> {
  return db.transaction(async (tx) => {
    const gone = await tx.delete(workers).where(which).returning();
    if (gone.length === 0) return;
    await unlockJobs(
      tx,
      gone.flatMap((worker) => worker.poolId ?? []),
    );
    await releaseRuns(
      tx,
      gone.map((worker) => worker.id),
      reason,
    );
  });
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
