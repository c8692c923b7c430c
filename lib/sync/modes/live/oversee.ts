import { difference, isEqual } from 'es-toolkit';
import { pause } from '@/lib/destinations/with-retries';
import { Interruption } from '@/lib/model/runs/interruption';
import { generationsOfRun, isGeneration, ofRun } from '@/lib/store/generations/generations';
import { markForPass } from '@/lib/store/generations/marks';
import { readBacklog } from '@/lib/store/generations/pending-keys';
import { takeSample } from '@/lib/store/runs/progress';
import { readConnections } from '@/lib/sync/run/host';
import type { Job } from '@/lib/sync/run/job';
import type { Live } from './run-live';

/** Looks for what the log does not tell: changes to the catalog, and to the pipeline's connections. */
export async function oversee(job: Job, live: Live): Promise<never> {
  const activity = { name: 'The check of the catalog' };
  for (;;) {
    try {
      if (!isEqual(await readConnections(job.host, job.connectionIds), job.connections))
        throw new Interruption('restart');
      await unfollowForgotten(job, live);
      for (const [id, follower] of [...live.following]) {
        const { fingerprint } = follower.generation;
        const change = !follower.catalogChange && fingerprint && (await live.log.changeSince(id, fingerprint));
        if (!change || live.following.get(id) !== follower) continue;
        follower.catalogChange = change;
        await markForPass(job.db, isGeneration(id), change);
      }
      const mended = await live.log.protectWrites();
      if (mended) await job.log('warning', mended);
      await live.troubles.clear(activity);
    } catch (error) {
      await live.troubles.reportAndWait(job, activity, error);
    }
    await pause(job.timings.catalogMs, job.brake.stopping);
  }
}

export async function measure(job: Job, { log }: Live): Promise<never> {
  for (;;) {
    const { backlog, lagMs } = await readBacklog(job.db, ofRun(job.run.id));
    // A source that is away is reported by capture.
    const retainedWalBytes = await log.retainedBytes().catch(() => undefined);
    const captureLagMs = Date.now() - (log.behindSince ?? Infinity);
    await takeSample(job.db, job.run, { backlog, lagMs: Math.max(lagMs, captureLagMs), retainedWalBytes });
    await pause(job.timings.sampleMs, job.brake.stopping);
  }
}

async function unfollowForgotten(job: Job, { log, following }: Live): Promise<void> {
  // Listed before the store is asked, so that a generation made in between is not taken for gone.
  const followed = [...following.keys()];
  const stored = (await generationsOfRun(job.db, job.run.id)).filter(({ state }) => state !== 'dropping');
  const gone = difference(
    followed,
    stored.map(({ id }) => id),
  );
  for (const id of gone) following.delete(id);
  // While an index has no generation of the run's mapping, the tables of its old one may still be wanted.
  const shrink = job.lanes.every((lane) =>
    stored.some((one) => one.indexName === lane.indexName && lane.fits(one) && following.has(one.id)),
  );
  if (gone.length > 0) await log.unfollow(gone, { shrink });
}
