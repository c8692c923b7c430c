import { pause } from '@/lib/destinations/with-retries';
import { claimRange, loadProgress } from '@/lib/store/ranges';
import { offerRanges } from '@/lib/store/queue';
import type { Generation } from '@/lib/store/generations';
import { openChannel } from '../channel';
import { together, type Job } from '../job';
import type { Lane } from '../lane';
import type { Part } from '../plan-index';
import { loadRange } from './load-range';

const OTHERS_POLL_MS = 100;

/** Loads ranges until none is free to take. `helping` is for a worker that does not hold the run. */
export async function loadFreeRanges(
  job: Job,
  lane: Lane,
  generation: Generation,
  parts: Part[],
  helping: boolean,
): Promise<void> {
  const claimant = { id: job.host.id, leaseMs: job.host.leaseMs, sharedOnly: helping };
  let channel: ReturnType<typeof openChannel> | undefined;
  const takeRanges = async (inner: Job): Promise<void> => {
    // All takers share one sender, which is what keeps to the destination's concurrency.
    channel ??= openChannel(inner, lane, generation, parts);
    for (;;) {
      await inner.throttle.ready(inner.brake.stopping);
      inner.brake.stopping.throwIfAborted();
      const range = await claimRange(job.db, generation.id, claimant);
      if (!range) return;
      await loadRange(inner, channel, range);
    }
  };
  // One more than may write at once, so that the next range is read while the engine works.
  const takers = job.pipeline.maxDocumentsPerSecond || !lane.engine.stores ? 1 : lane.settings.concurrency + 1;
  await together(
    job,
    Array.from({ length: takers }, () => takeRanges),
  );
}

/** Returns when every range is done, whichever workers did them. */
export async function loadAllRanges(job: Job, lane: Lane, generation: Generation, parts: Part[]): Promise<void> {
  await offerRanges(job.db);
  for (;;) {
    await loadFreeRanges(job, lane, generation, parts, false);
    if ((await loadProgress(job.db, generation.id)).open === 0) return;
    await pause(OTHERS_POLL_MS, job.brake.stopping);
  }
}
