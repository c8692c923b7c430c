import { randomUUID } from 'node:crypto';
import { and, eq, lt, ne, not, sql, type SQL } from 'drizzle-orm';
import type { Pipeline } from '@/lib/model/definition/pipeline';
import { pipelines, pipelineVersions } from '../schema/pipelines';
import { runs } from '../schema/runs';
import { fromNow } from '../sql';
import type { Db } from '../store';

/** A file that is only verified stands as version 0 of a pipeline that no list shows, until its run has ended. */
const UNSAVED = 0;

export const isSaved: SQL = ne(pipelines.version, UNSAVED);

export async function withUnsavedPipeline<Result>(
  db: Db,
  definition: Pipeline,
  work: (pipelineId: string) => Promise<Result>,
): Promise<Result> {
  const id = randomUUID();
  await db.transaction(async (tx) => {
    await tx
      .insert(pipelines)
      .values({ id, name: `${definition.name} (not saved, ${id.slice(0, 8)})`, version: UNSAVED });
    await tx
      .insert(pipelineVersions)
      .values({ pipelineId: id, version: UNSAVED, definition, connectionIds: {}, author: '' });
  });
  try {
    return await work(id);
  } finally {
    await db.delete(pipelines).where(eq(pipelines.id, id));
  }
}

/** Those whose command was killed. */
export async function deleteAbandonedPipelines(db: Db): Promise<void> {
  const inUse = sql`select pipeline_id from ${runs} where coalesce(finished_at > ${fromNow(-60_000)}, worker_id is not null)`;
  await db
    .delete(pipelines)
    .where(and(not(isSaved), lt(pipelines.createdAt, fromNow(-60_000)), sql`id not in (${inUse})`));
}
