import { pause } from '@/lib/destinations/with-retries';
import { unlessFinal } from '@/lib/model/errors';
import {
  abandonGenerations,
  generationsOfIndex,
  isGeneration,
  type Generation,
} from '@/lib/store/generations/generations';
import { INDEX_DELETED, markForRebuild, readPatrolState } from '@/lib/store/generations/marks';
import { whileHeld } from '@/lib/store/runs/lifecycle';
import { openChannel } from '@/lib/sync/deliver/channel';
import { standsBy } from '@/lib/sync/generation/lifecycle';
import { walkAtOnce } from '@/lib/sync/patrol/read-back';
import { inBackground, type Job } from '@/lib/sync/run/job';
import type { Lane } from '@/lib/sync/run/lane';
import { attach, needsAttaching } from './attach';
import { awaitLog, recordUnfollowed } from './capture';
import { startDelivery, type Delivery } from './deliver-live';
import type { Live } from './run-live';

/**
 * Keeps a held or a previous generation following the source, deletes included, so that it can serve at any moment.
 * It has no patrol: what the log cannot follow of it is left to the pass before it serves.
 */
export function startStandBy(outer: Job, live: Live, lane: Lane, standing: Generation): Delivery {
  const { id, version } = standing;
  const activity = { name: `Version ${version}`, lane, aside: true };

  /** Returns false once the generation stands by no more, and true when it must be attached again. */
  async function keep(job: Job): Promise<boolean> {
    const generation = (await generationsOfIndex(job.db, lane)).find((one) => one.id === id && standsBy(one));
    if (!generation) return false;
    if (needsAttaching(job, live, generation)) {
      if (!(await attach(job, live, lane, generation).catch(unlessFinal)))
        await markForRebuild(job.db, id, 'It no longer fits the source.');
      return true;
    }
    const follower = live.following.get(id);
    if (!follower) return false;
    await recordUnfollowed(job, follower);
    const delivery = startDelivery(job, live, lane, generation);
    try {
      for (let failedAt: number | undefined; ; await pause(job.timings.catalogMs, job.brake.stopping)) {
        const state = await readPatrolState(job.db, id);
        if (state?.rebuildReason === INDEX_DELETED && state.state === 'previous')
          await whileHeld(job.db, job.run, (tx) => abandonGenerations(tx, isGeneration(id)));
        if (!state || !standsBy(state)) return false;
        if (follower.catalogChange && !state.rebuildReason) return true;
        if (!state.passReason || state.rebuildReason || state.passMarks === failedAt) continue;
        await awaitLog(job, live, lane);
        await walkAtOnce(job, openChannel(job, lane, generation, follower.parts)).catch(async (error: unknown) => {
          // A clear no, such as the guard's, would be the same until something else has happened.
          unlessFinal(error);
          failedAt = state.passMarks;
          await live.troubles.report(activity, error);
        });
        follower.doorbell.ring();
      }
    } finally {
      await delivery.stop();
    }
  }

  // Slow calls to an index that serves no search are no trouble of the run.
  const end = inBackground({ ...outer, troubles: undefined }, async (job) => {
    const retry = (error: unknown): Promise<true> => live.troubles.reportAndWait(job, activity, error).then(() => true);
    while (await keep(job).catch(retry));
  });
  return {
    generation: standing,
    async stop() {
      await end();
      live.troubles.drop(activity);
    },
  };
}
