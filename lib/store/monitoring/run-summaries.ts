import { and, desc, eq, getTableColumns, gte, inArray, lt, sql, type SQL } from 'drizzle-orm';
import type { RunFilter, RunView } from '@/lib/model/api/runs';
import { isSaved } from '../pipelines/unsaved-pipelines';
import type { Run } from '../runs/control';
import { workerIsAlive } from '../runs/workers';
import { pipelines } from '../schema/pipelines';
import { runs, runTargets, workers } from '../schema/runs';
import type { Db } from '../store';

export type RunSummary = Run & Pick<RunView, 'pipelineName' | 'unattended' | 'counts'>;

/** A run that nobody holds is attended while a worker on the queue could take it. */
export const runIsUnattended = sql<boolean>`(${runs.finishedAt} is null and not exists (
  select from ${workers} where ${workerIsAlive} and case
    when ${runs.workerId} is null then not ${runs.foreground} and not ${workers.foreground}
    else ${workers.id} = ${runs.workerId} end))`;

const counts = sql<RunView['counts']>`(
  select json_build_object('expected', sum(expected), 'read', coalesce(sum(read), 0),
    'written', coalesce(sum(written), 0), 'rejected', coalesce(sum(rejected), 0), 'deleted', coalesce(sum(deleted), 0),
    'missing', coalesce(sum(missing), 0), 'stale', coalesce(sum(stale), 0), 'extra', coalesce(sum(extra), 0),
    'settings', coalesce(sum(settings), 0), 'skipped', coalesce(sum(skipped), 0), 'mended', coalesce(sum(mended), 0))
  from ${runTargets} where run_id = ${runs.id})`;

/** Newest first. The page is chosen before anything is summed, so a long history costs only its index scan. */
export function runSummaries(db: Db, where: SQL | undefined, limit: number): Promise<RunSummary[]> {
  const page = db.select({ id: runs.id }).from(runs).where(where).orderBy(desc(runs.id)).limit(limit);
  return db
    .select({ ...getTableColumns(runs), pipelineName: pipelines.name, unattended: runIsUnattended, counts })
    .from(runs)
    .innerJoin(pipelines, eq(pipelines.id, runs.pipelineId))
    .where(inArray(runs.id, page))
    .orderBy(desc(runs.id));
}

export function runsMatching({ pipelineId, status, mode, from, to }: RunFilter, before?: number): SQL | undefined {
  return and(
    pipelineId
      ? eq(runs.pipelineId, pipelineId)
      : sql`${runs.pipelineId} not in (select id from ${pipelines} where not ${isSaved})`,
    status && inArray(runs.status, status),
    mode && eq(runs.mode, mode),
    from ? gte(runs.createdAt, new Date(from)) : undefined,
    to ? lt(runs.createdAt, new Date(to)) : undefined,
    before === undefined ? undefined : lt(runs.id, before),
  );
}
