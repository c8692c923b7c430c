import { IndexloomError } from '@/lib/model/errors';
import {
  currentGeneration,
  generationsOfIndex,
  transition,
  type Generation,
} from '@/lib/store/generations/generations';
import { markIndexWritten } from '@/lib/store/generations/index-owners';
import { loadProgress } from '@/lib/store/generations/ranges';
import { refreshAndCount, type Channel } from '../deliver/channel';
import { deliverBacklog } from '../deliver/deliver';
import { firstLook } from '../patrol/look';
import { callEngine, inspectIndex } from '../run/call-engine';
import type { Job } from '../run/job';
import { describeLane, type Lane } from '../run/lane';
import { assertMayLoad, guardRemoval } from './gates';
import { nextStep } from './lifecycle';
import type { LoadHooks } from './rebuild';

/** Catches a loaded generation up with what changed meanwhile, and puts it where searches reach it. */
export async function publishGeneration(job: Job, channel: Channel, hooks: LoadHooks): Promise<void> {
  const { lane, generation } = channel;
  await deliverBacklog(job, channel);
  const documents = await refreshAndCount(job, channel);
  if (!generation.stagingName)
    return transition(job.db, job.run, generation.id, 'loaded', 'current', await firstLook(job, lane, generation));

  // The load may have taken hours, in which someone else could have filled an index of this name.
  const existing = await inspectIndex(job, lane);
  await assertMayLoad(job, lane, existing);
  const serving = await currentGeneration(job.db, lane);
  const counts = {
    before: existing?.documents ?? 0,
    after: documents ?? (await loadProgress(job.db, generation.id)).written,
  };
  await guardRemoval(job, lane, { ...counts, serving, remapped: !serving || !lane.fits(serving) });
  await hooks.retire?.();
  if (await deliverBacklog(job, channel)) await refreshAndCount(job, channel);

  job.brake.stopping.throwIfAborted();
  await job.enter(lane, 'swapping');
  await job.db.transaction(async (tx) => {
    await transition(tx, job.run, generation.id, 'loaded', 'swapping');
    await markIndexWritten(tx, lane);
  });
  await swap(job, lane, generation);
}

/** Carries through any swap that was decided on, and gives the index's generations as they are afterwards. */
export async function finishSwaps(job: Job, lane: Lane): Promise<Generation[]> {
  for (;;) {
    const generations = await generationsOfIndex(job.db, lane);
    const next = nextStep(generations, job.run.id, lane.fits);
    if (next.step !== 'swap') return generations;
    await swap(job, lane, next.generation);
  }
}

async function swap(job: Job, lane: Lane, generation: Generation): Promise<void> {
  try {
    await callEngine(job, lane, () => lane.writer.swap(generation.plan, generation.stagingName as string));
  } catch (error) {
    // With the staging index gone there is nothing to carry through, and the next attempt must start afresh.
    if (error instanceof IndexloomError && error.code === 'index_missing') {
      await transition(job.db, job.run, generation.id, 'swapping', 'preparing');
    }
    throw error;
  }
  await transition(job.db, job.run, generation.id, 'swapping', 'current', await firstLook(job, lane, generation));
  await job.log('info', `${describeLane(lane)} now serves version ${generation.version}.`);
}
