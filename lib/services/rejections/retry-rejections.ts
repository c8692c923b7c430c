import { countOf } from '@/lib/model/format';
import { lastRejectingRunId } from '@/lib/store/monitoring/rejection-inbox';
import type { RunSummary } from '@/lib/store/monitoring/run-summaries';
import { getPipeline } from '@/lib/store/pipelines/pipelines';
import * as control from '@/lib/store/runs/control';
import type { Db } from '@/lib/store/store';
import { atomically, audit, requireRole, type Context } from '../context';
import { viewRun } from '../runs/read-runs';
import { assertCovers } from '../runs/control-runs';

/** Without `rejectionIds`, all of the pipeline's. */
export async function retryRejections(
  context: Context,
  pipelineId: string,
  rejectionIds?: number[],
): Promise<RunSummary> {
  requireRole(context, 'editor');
  return atomically(context, async (within) => {
    const { db } = within.store;
    const pipeline = await getPipeline(db, pipelineId, { lock: true });
    let run = await resumeRejectingLoad(db, pipelineId, rejectionIds);
    if (!run) {
      run = await control.retryRejections(db, {
        pipelineId,
        rejectionIds,
        trigger: 'manual',
        startedBy: within.actor.name,
      });
      assertCovers(run, { rejectedOnly: true, rejectionIds });
    }
    await audit(within, 'rejections.retry', pipeline, rejectionIds ? countOf(rejectionIds.length, 'document') : 'All');
    return viewRun(within, run.id);
  });
}

/** A load that stopped at a rejection has not finished its index, so only that load can write the document. */
async function resumeRejectingLoad(db: Db, pipelineId: string, ids?: number[]): Promise<control.Run | undefined> {
  const runId = await lastRejectingRunId(db, pipelineId, ids);
  if (runId === undefined) return undefined;
  const run = await control.getRun(db, runId);
  const resumedAlready = run.mode === 'full' && run.status === 'queued';
  return resumedAlready || !(await control.whyNotResumable(db, run)) ? control.resumeRun(db, runId) : undefined;
}
