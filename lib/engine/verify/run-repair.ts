import { partition } from 'es-toolkit';
import { IndexloomError } from '@/lib/model/errors';
import { isGeneration } from '@/lib/store/generations';
import { addPending, retryPending } from '@/lib/store/pending-keys';
import { findUnfinishedRun } from '@/lib/store/run-control';
import { addCounts } from '@/lib/store/run-progress';
import { openChannel } from '../channel';
import { deliverBacklog } from '../deliver/deliver';
import type { Job } from '../job';
import { describeLane, type Lane } from '../lane';
import { settleIndex } from '../load/publish-generation';
import { bindPlan } from '../plan-index';
import { awaitDelivery } from './beside-live';
import { currentGeneration, runVerify } from './run-verify';

/** Makes what has drifted pending, and sees it delivered: by live sync where that is the index's writer. */
export async function runRepair(job: Job, lane: Lane): Promise<void> {
  const generation = await currentGeneration(job, lane);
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

  if (rejectedOnly) await retryPending(job.db, isGeneration(generation.id), rejectionIds);
  else {
    await runVerify(job, lane, async (part, findings) => {
      const [keyed, strays] = partition(findings, (finding) => finding.key !== undefined);
      await addPending(
        job.db,
        isGeneration(generation.id),
        part.name,
        keyed.flatMap(({ key }) => key ?? []),
      );
      // No key gives these ids, so no other writer can be about to write them.
      await channel.send(strays.map(({ id }) => ({ key: '', id })));
      await addCounts(job.db, { ...lane, entries: [part.name] }, { deleted: strays.length });
    });
  }

  await job.enter(lane, 'repairing');
  const live = await findUnfinishedRun(job.db, job.run.pipelineId, 'live');
  if (live?.id === generation.runId) await awaitDelivery(job, generation);
  else await deliverBacklog(job, channel);
  await settleIndex(job, channel);
}
