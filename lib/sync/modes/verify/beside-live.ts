import { pause } from '@/lib/destinations/with-retries';
import { IndexloomError } from '@/lib/model/errors';
import { readSlot } from '@/lib/sources/postgres/slots/slot';
import { isGeneration, type Generation } from '@/lib/store/generations/generations';
import { pendingAmong, pendingWatermark, readBacklog } from '@/lib/store/generations/pending-keys';
import { findStream } from '@/lib/store/generations/streams';
import { findUnfinishedRun } from '@/lib/store/runs/control';
import type { Job } from '@/lib/sync/run/job';
import type { Undelivered } from './recheck';

const POLL_MS = 100;
/** A capture that is further behind than this is not waited for, and what it has yet to see counts as drift. */
const CATCH_UP_MS = 10_000;

export function undeliveredBy(job: Job, generation: Generation | undefined): Undelivered {
  return async (part, keys) => {
    const live = await findUnfinishedRun(job.db, job.run.pipelineId, 'live');
    if (!live || live.id !== generation?.runId) return new Set();
    const stream = live.workerId && (await findStream(job.db, job.run.pipelineId));
    if (stream) await awaitCapture(job, stream.slot);
    return pendingAmong(job.db, generation.id, part.name, keys);
  };
}

async function awaitCapture(job: Job, slot: string): Promise<void> {
  const deadline = Date.now() + CATCH_UP_MS;
  let state = await readSlot(job.source, slot);
  const goal = state?.current ?? 0n;
  while (state && state.confirmed < goal && Date.now() < deadline) {
    await pause(POLL_MS, job.brake.stopping);
    state = await readSlot(job.source, slot);
  }
}

/** Returns once live sync has delivered what is pending now. */
export async function awaitDelivery(job: Job, generation: Generation): Promise<void> {
  const upTo = await pendingWatermark(job.db, generation.id);
  for (let [least, stalledPolls] = [Infinity, 0]; ; stalledPolls += 1) {
    const { backlog } = await readBacklog(job.db, isGeneration(generation.id), upTo);
    if (backlog === 0) return;
    if (backlog < least) [least, stalledPolls] = [backlog, 0];
    if (stalledPolls * POLL_MS > CATCH_UP_MS / 2) {
      const live = await findUnfinishedRun(job.db, job.run.pipelineId, 'live');
      // While it delivers, what is left are keys that keep changing, and each has been written since.
      if (live?.status === 'running' && stalledPolls * POLL_MS > 6 * CATCH_UP_MS) return;
      if (live?.status !== 'running') {
        throw new IndexloomError('live_not_delivering', 'The documents are pending, but live sync is not delivering.', {
          remedy: 'They are written as soon as it delivers again. See the live run for what holds it up.',
        });
      }
    }
    await pause(POLL_MS, job.brake.stopping);
  }
}
