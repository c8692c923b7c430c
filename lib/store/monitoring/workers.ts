import { getTableColumns, sql } from 'drizzle-orm';
import { runs, workers } from '../schema/runs';
import type { Db } from '../store';
import { workerIsAlive } from '../worker-presence';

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
