import { amendGeneration, currentGeneration } from '@/lib/store/generations/generations';
import { refreshAndCount } from '../deliver/channel';
import { currentOf } from '../generation/lifecycle';
import { loadIndex } from '../generation/rebuild';
import { advanceRelease, catchUp } from '../generation/release';
import { testServing } from '../generation/search-tests';
import type { Job } from '../run/job';
import type { Lane } from '../run/lane';

/** Brings an index to the run's version by the least work that it takes, or does what a user has asked of it. */
export async function runRelease(job: Job, lane: Lane): Promise<void> {
  const { db, run } = job;
  const before = await currentGeneration(db, lane);
  const { requested } = run.options;
  // This run was started by hand, so it is another try.
  if (before?.declined && !requested) await amendGeneration(db, run, before.id, { declined: null });
  const current = currentOf(await advanceRelease(job, lane));
  if (requested) return;
  if (!current || !lane.fits(current) || current.rebuildReason) return loadIndex(job, lane);
  if (current.passReason) await refreshAndCount(job, await catchUp(job, lane, current));
  await testServing(job, lane, current);
}
