import { setTimeout as sleep } from 'node:timers/promises';
import { and, eq, isNull, or } from 'drizzle-orm';
import { pick } from 'es-toolkit';
import type { PipelineDeletion } from '@/lib/model/api/pipelines';
import { IndexloomError } from '@/lib/model/errors';
import { generationsOfPipeline, isAside } from '@/lib/store/generations/generations';
import { findStream } from '@/lib/store/generations/streams';
import { getPipeline } from '@/lib/store/pipelines/pipelines';
import { requestCancel } from '@/lib/store/runs/control';
import { generations } from '@/lib/store/schema/generations';
import { pipelines } from '@/lib/store/schema/pipelines';
import { runs } from '@/lib/store/schema/runs';
import type { Db, Store } from '@/lib/store/store';
import { dropGenerations } from '@/lib/sync/generation/drop';
import { closeAlerts } from '../alerts/send-alerts';
import { atomically, audit, requireRole, type Context } from '../context';
import { stopLive } from '../live/stop-live';

const STOP_WAIT_MS = 20_000;
const STOP_POLL_MS = 200;

/** Ends its runs and releases its slot first, since afterwards nothing would know of them. Its indexes stay. */
export async function deletePipeline(caller: Context, id: string, { force = false } = {}): Promise<PipelineDeletion> {
  const deletion = await previewDeletion(caller, id);
  const { store } = caller;
  await stopLive(store, id, { force });
  await cancelRuns(store.db, id);
  const leftovers = await dropStagingIndexes(store, id);

  await atomically(caller, async (context) => {
    const { db } = context.store;
    const pipeline = await getPipeline(db, id, { lock: true });
    if ((await unfinishedRuns(db, id)).length > 0 || (await findStream(db, id))) {
      throw new IndexloomError('conflict', `A run of "${pipeline.name}" has not ended yet, so nothing was deleted.`, {
        remedy: 'Try again in a moment.',
      });
    }
    await closeAlerts(db, pipeline);
    await db.delete(pipelines).where(eq(pipelines.id, id));
    await audit(context, 'pipeline.delete', pipeline, force ? 'by force' : undefined);
  });
  return { ...deletion, indexesKept: [...deletion.indexesKept, ...leftovers] };
}

async function cancelRuns(db: Db, pipelineId: string): Promise<void> {
  for (const run of await unfinishedRuns(db, pipelineId)) await requestCancel(db, run.id);
  const deadline = Date.now() + STOP_WAIT_MS;
  while ((await unfinishedRuns(db, pipelineId)).length > 0 && Date.now() < deadline) await sleep(STOP_POLL_MS);
}

/** Staging indexes, held releases and previous indexes. Gives those that an engine would not drop. */
async function dropStagingIndexes(store: Store, pipelineId: string): Promise<PipelineDeletion['indexesKept']> {
  if ((await unfinishedRuns(store.db, pipelineId)).length > 0) return [];
  const kept = await dropGenerations({ store, env: process.env }, await generationsOfPipeline(store.db, pipelineId));
  return kept.map(({ destination, stagingName }) => ({ destination, index: stagingName! }));
}

function unfinishedRuns(db: Db, pipelineId: string): Promise<PipelineDeletion['unfinishedRuns']> {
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
    indexesDropped: await db.$count(generations, and(eq(generations.pipelineId, id), isAside)),
    indexesKept: await db
      .selectDistinct({ destination: generations.destination, index: generations.indexName })
      .from(generations)
      .where(and(eq(generations.pipelineId, id), searchable))
      .orderBy(generations.destination, generations.indexName),
  };
}
