import { generationsOfIndex } from '@/lib/store/generations';
import type { Job } from './job';
import type { Lane } from './lane';
import { loadIndex } from './load/load-index';
import { finishSwaps } from './load/publish-generation';

/** Loads the index, unless an earlier attempt at this run got as far as swapping it in. */
export async function runFull(job: Job, lane: Lane): Promise<void> {
  await finishSwaps(job, lane);
  const generations = await generationsOfIndex(job.db, lane);
  if (generations.some(({ runId, state }) => runId === job.run.id && state === 'current')) return;
  await loadIndex(job, lane);
}
