import { and, eq, isNull, or } from 'drizzle-orm';
import { pick } from 'es-toolkit';
import type { PipelineDeletion } from '@/lib/model/api/pipelines';
import { getPipeline } from '@/lib/store/pipelines';
import { generations } from '@/lib/store/schema/generations';
import { runs } from '@/lib/store/schema/runs';
import type { Db } from '@/lib/store/store';
import { findStream } from '@/lib/store/streams';
import { requireRole, type Context } from '../context';

export function unfinishedRuns(db: Db, pipelineId: string): Promise<PipelineDeletion['unfinishedRuns']> {
  return db
    .select({ id: runs.id, mode: runs.mode })
    .from(runs)
    .where(and(eq(runs.pipelineId, pipelineId), isNull(runs.finishedAt)));
}

export async function previewDeletion(context: Context, id: string): Promise<PipelineDeletion> {
  requireRole(context, 'editor');
  const { db } = context.store;
  const { version } = await getPipeline(db, id);
  const stream = await findStream(db, id);
  const searchable = or(eq(generations.state, 'current'), isNull(generations.stagingName));
  return {
    versions: version,
    runs: await db.$count(runs, eq(runs.pipelineId, id)),
    unfinishedRuns: await unfinishedRuns(db, id),
    replication: stream ? pick(stream, ['slot', 'publication']) : null,
    indexesKept: await db
      .selectDistinct({ destination: generations.destination, index: generations.indexName })
      .from(generations)
      .where(and(eq(generations.pipelineId, id), searchable))
      .orderBy(generations.destination, generations.indexName),
  };
}
