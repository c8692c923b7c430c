import { partition } from 'es-toolkit';
import type { Key } from '@/lib/model/documents/document';
import { IndexloomError } from '@/lib/model/errors';
import type { DriftKind } from '@/lib/model/runs/run';
import { idsOf } from '@/lib/sources/document-id';
import { currentGeneration, isGeneration } from '@/lib/store/generations/generations';
import { retryPending } from '@/lib/store/generations/pending-keys';
import { findUnfinishedRun } from '@/lib/store/runs/control';
import { addCounts, type Counts } from '@/lib/store/runs/progress';
import { awaitDelivery } from '@/lib/sync/deliver/beside-live';
import { deleteStrays, openChannel, refreshAndCount, rewrite } from '@/lib/sync/deliver/channel';
import { deliverBacklog } from '@/lib/sync/deliver/deliver';
import { bindPlan } from '@/lib/sync/generation/bind';
import { guardBacklog } from '@/lib/sync/generation/gates';
import { testServing } from '@/lib/sync/generation/search-tests';
import type { Job } from '@/lib/sync/run/job';
import { describeLane, scopeOf, type Lane } from '@/lib/sync/run/lane';
import { runVerify } from './run-verify';

/** Makes what has drifted pending, and sees it delivered: by live sync where that is the index's writer. */
export async function runRepair(job: Job, lane: Lane): Promise<void> {
  const generation = await currentGeneration(job.db, lane);
  if (!generation) {
    throw new IndexloomError(
      'not_loaded',
      `No load of this pipeline has completed ${describeLane(lane)}, so there is nothing to repair.`,
      {
        remedy: 'Resume the run that failed, or start a full run.',
      },
    );
  }
  const channel = openChannel(job, lane, generation, await bindPlan(job.source, generation.plan));
  const { rejectedOnly, rejectionIds } = job.run.options;

  const handedOver: [entry: string, counts: Counts][] = [];
  if (!rejectedOnly) {
    await runVerify(job, lane, async (part, findings) => {
      const [keyed, strays] = partition(findings, (finding) => finding.key !== undefined);
      await rewrite(job, generation, part.name, keyed as { id: string; key: Key }[], { cause: 'comparison' });
      const count = (...kinds: DriftKind[]): number => keyed.filter(({ kind }) => kind && kinds.includes(kind)).length;
      handedOver.push([part.name, { written: count('missing', 'stale'), deleted: count('extra') }]);
      const deleted = await deleteStrays(job, channel, idsOf(strays));
      await addCounts(job.db, scopeOf(lane, part), { deleted });
    });
  }

  // A rejected row may have gone back to what the index holds, so no comparison finds it.
  await retryPending(job.db, isGeneration(generation.id), rejectionIds);

  await job.enter(lane, 'repairing');
  const live = await findUnfinishedRun(job.db, job.run.pipelineId, 'live');
  if (live?.id === generation.runId) {
    await awaitDelivery(job, generation);
    for (const [entry, counts] of handedOver) await addCounts(job.db, { ...lane, entries: [entry] }, counts);
  } else {
    await guardBacklog(job, channel);
    await deliverBacklog(job, channel);
  }
  await refreshAndCount(job, channel);
  await testServing(job, lane, generation);
}
