import { countOf } from '@/lib/model/format';
import type { RunSummary } from '@/lib/store/monitoring/run-summaries';
import { getPipeline } from '@/lib/store/pipelines';
import * as control from '@/lib/store/run-control';
import { atomically, audit, requireRole, type Context } from '../context';
import { assertCovers } from '../runs/start-run';
import { viewRun } from '../runs/view-run';

/** Without `rejectionIds`, all of the pipeline's. */
export async function retryRejections(
  context: Context,
  pipelineId: string,
  rejectionIds?: number[],
): Promise<RunSummary> {
  requireRole(context, 'editor');
  return atomically(context, async (within) => {
    const { db } = within.store;
    const pipeline = await getPipeline(db, pipelineId);
    const run = await control.retryRejections(db, {
      pipelineId,
      rejectionIds,
      trigger: 'manual',
      startedBy: within.actor.name,
    });
    assertCovers(run, { rejectedOnly: true, rejectionIds });
    await audit(within, 'rejections.retry', pipeline, rejectionIds ? countOf(rejectionIds.length, 'document') : 'All');
    return viewRun(within, run.id);
  });
}
