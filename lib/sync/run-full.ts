import { generationsOfIndex } from '@/lib/store/generations/generations';
import { finishSwaps } from './generation/publish';
import { loadIndex } from './generation/rebuild';
import type { Job } from './run/job';
import type { Lane } from './run/lane';

/** Loads the index, unless an earlier attempt at this run got as far as swapping it in. */
export async function runFull(job: Job, lane: Lane): Promise<void> {
  await finishSwaps(job, lane);
  const generations = await generationsOfIndex(job.db, lane);
  if (generations.some(({ runId, state }) => runId === job.run.id && state === 'current')) return;
  await loadIndex(job, lane);
}
