import { sameSource } from '@/lib/sources/feed';
import type { Generation } from '@/lib/store/generations/generations';
import { openChannel } from '../deliver/channel';
import { forgetWhatStopped } from '../deliver/rejections';
import { inspectIndex } from '../run/call-engine';
import { logOnce, type Job } from '../run/job';
import { describeLane, type Lane } from '../run/lane';
import { bindPlan, type Part } from './bind';
import { nextStep } from './lifecycle';
import { loadGeneration } from './load';
import { prepareGeneration } from './prepare';
import { finishInterrupted, publishGeneration } from './publish';

/** What a mode adds to a load. A full run adds nothing. */
export interface LoadHooks {
  /** Before anything is changed: throws when the mode cannot work. May give the catalog's fingerprint. */
  admit?(parts: Part[]): Promise<string | undefined>;
  /** The generation exists, and no row has been read for it yet. */
  follow?(generation: Generation, parts: Part[]): Promise<void>;
  /** Returns once whatever a query cannot yet see is certain to come through the log. */
  awaitLog?(): Promise<void>;
  /** No generation of the index may take writes from anyone else once this resolves. */
  retire?(): Promise<void>;
}

/**
 * Takes the lane's index through the lifecycle, until a generation of this run serves it or is held. Called again after any
 * interruption, it goes on where it stopped. It is all that a full run does.
 */
export async function loadIndex(job: Job, lane: Lane, hooks: LoadHooks = {}): Promise<void> {
  const next = nextStep(await finishInterrupted(job, lane), job.run, lane.fits);
  if (next.step === 'serve' || next.step === 'wait') return;
  const resumed = next.step !== 'prepare' && (await isIntact(job, lane, next.generation)) ? next.generation : undefined;
  if (resumed) await logOnce(job, 'info', `${describeLane(lane)} goes on from its checkpoints.`);
  const { generation, parts } = resumed
    ? { generation: resumed, parts: await bindPlan(job.source, resumed.plan) }
    : await prepareGeneration(job, lane, hooks);
  const channel = openChannel(job, lane, generation, parts);
  if (generation.state === 'loading') {
    if (resumed) await forgetWhatStopped(job, channel);
    await loadGeneration(job, channel);
  }
  await publishGeneration(job, channel, hooks);
}

/** Checkpoints are worth nothing once the source is another, or someone has deleted the index that they stand for. */
async function isIntact(job: Job, lane: Lane, { origin, stagingName }: Generation): Promise<boolean> {
  if (origin && !sameSource(origin, await job.source.origin())) return false;
  return !lane.engine.stores || (await inspectIndex(job, lane, stagingName ?? lane.indexName)) !== undefined;
}
