import { pause } from '@/lib/destinations/with-retries';
import { IndexloomError } from '@/lib/model/errors';
import { isGeneration, type Generation } from '@/lib/store/generations/generations';
import { pendingAmong, pendingWatermark, readBacklog } from '@/lib/store/generations/pending-keys';
import { findUnfinishedRun } from '@/lib/store/runs/control';
import type { Job } from '../run/job';
import type { Lane } from '../run/lane';
import type { Undelivered } from './recheck';

const POLL_MS = 100;

/** A capture that is further behind than a few seconds is not waited for, and what it has yet to see counts as drift. */
export function awaitCapture(job: Job): Promise<void> {
  const patience = AbortSignal.any([job.brake.stopping, AbortSignal.timeout(job.timings.catchUpMs)]);
  return job.source.awaitCapture(job.db, job.run.pipelineId, patience);
}

export function undeliveredBy(job: Job, generation: Generation | undefined): Undelivered {
  return async (part, keys) => {
    const live = await findUnfinishedRun(job.db, job.run.pipelineId, 'live');
    if (!live || live.id !== generation?.runId) return new Set();
    if (live.workerId) await awaitCapture(job);
    return pendingAmong(job.db, generation.id, part.name, keys);
  };
}

/** Returns once live sync has delivered what is pending now. */
export async function awaitDelivery(job: Job, generation: Generation): Promise<void> {
  const upTo = await pendingWatermark(job.db, generation.id);
  for (let [least, stalledPolls] = [Infinity, 0]; ; stalledPolls += 1) {
    const { backlog } = await readBacklog(job.db, isGeneration(generation.id), upTo);
    if (backlog === 0) return;
    if (backlog < least) [least, stalledPolls] = [backlog, 0];
    if (stalledPolls * POLL_MS > job.timings.catchUpMs / 2) {
      const live = await findUnfinishedRun(job.db, job.run.pipelineId, 'live');
      // While it delivers, what is left are keys that keep changing, and each has been written since.
      if (live?.status === 'running' && stalledPolls * POLL_MS > 6 * job.timings.catchUpMs) return;
      if (live?.status !== 'running') {
        throw new IndexloomError('live_not_delivering', 'The documents are pending, but live sync is not delivering.', {
          remedy: 'They are written as soon as it delivers again. See the live run for what holds it up.',
        });
      }
    }
    await pause(POLL_MS, job.brake.stopping);
  }
}

const outwaited = new WeakSet<Lane>();

/** Lets the engine's nodes apply what has been confirmed so far. Once is enough, unless live sync goes on writing. */
export async function outwaitLag(job: Job, lane: Lane): Promise<void> {
  const { lagMs } = lane.writer;
  if (!lagMs || (outwaited.has(lane) && !(await findUnfinishedRun(job.db, job.run.pipelineId, 'live')))) return;
  await pause(lagMs, job.brake.stopping);
  outwaited.add(lane);
}
