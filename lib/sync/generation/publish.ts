import { IndexloomError } from '@/lib/model/errors';
import {
  currentGeneration,
  generationsOfIndex,
  promoteGeneration,
  updateGeneration,
  type Generation,
} from '@/lib/store/generations/generations';
import { markIndexWritten } from '@/lib/store/generations/index-owners';
import { loadProgress } from '@/lib/store/generations/ranges';
import type { Channel } from '../deliver/channel';
import { deliverBacklog } from '../deliver/deliver';
import { callEngine, inspectIndex } from '../run/call-engine';
import { whileHeld, type Job } from '../run/job';
import { describeLane, type Lane } from '../run/lane';
import { guardRemoval } from './gates';
import { assertMayLoad } from './prepare';
import type { LoadHooks } from './rebuild';

/** Catches a loaded generation up with what changed meanwhile, and puts it where searches reach it. */
export async function publishGeneration(job: Job, channel: Channel, hooks: LoadHooks): Promise<void> {
  const { lane, generation } = channel;
  await deliverBacklog(job, channel);
  const documents = await settleIndex(job, channel);
  if (!generation.stagingName) return whileHeld(job, (tx) => promoteGeneration(tx, generation));

  // The load may have taken hours, in which someone else could have filled an index of this name.
  const existing = await inspectIndex(job, lane);
  await assertMayLoad(job, lane, existing);
  const serving = await currentGeneration(job.db, lane);
  const counts = {
    before: existing?.documents ?? 0,
    after: documents ?? (await loadProgress(job.db, generation.id)).written,
  };
  await guardRemoval(job, lane, { ...counts, serving, signature: generation.signature });
  await hooks.retire?.();
  if (await deliverBacklog(job, channel)) await settleIndex(job, channel);

  job.brake.stopping.throwIfAborted();
  await job.enter(lane, 'swapping');
  await whileHeld(job, async (tx) => {
    await markIndexWritten(tx, lane);
    await updateGeneration(tx, generation.id, { state: 'swapping' });
  });
  await swap(job, lane, generation);
}

/** A swap that was intended is carried through by whichever run next comes to the index, since it may have happened. */
export async function finishSwaps(job: Job, lane: Lane): Promise<void> {
  for (const generation of await generationsOfIndex(job.db, lane)) {
    if (generation.state === 'swapping') await swap(job, lane, generation);
  }
}

/** Makes writes searchable and counts the documents, where the destination can vouch for a count. */
export async function settleIndex(job: Job, { lane, target }: Channel): Promise<number | undefined> {
  if (!lane.engine.stores || !lane.engine.confirms(lane.target.destination)) return undefined;
  return callEngine(job, lane, () => lane.writer.settle(target, job.brake.stopping));
}

async function swap(job: Job, lane: Lane, generation: Generation): Promise<void> {
  try {
    await callEngine(job, lane, () => lane.writer.swap(generation.plan, generation.stagingName as string));
  } catch (error) {
    // With the staging index gone there is nothing to carry through, and the next attempt must start afresh.
    if (error instanceof IndexloomError && error.code === 'index_missing') {
      await updateGeneration(job.db, generation.id, { state: 'preparing' });
    }
    throw error;
  }
  await whileHeld(job, (tx) => promoteGeneration(tx, generation));
  await job.log('info', `${describeLane(lane)} now serves version ${generation.version}.`);
}
