import { isKeyless } from '@/lib/model/engines/key-rule';
import { IndexloomError } from '@/lib/model/errors';
import { countOf, formatCount } from '@/lib/model/format';
import { readOrigin, sameSource } from '@/lib/sources/postgres/connection/origin';
import { generationsOfIndex, updateGeneration, type Generation } from '@/lib/store/generations/generations';
import { loadProgress } from '@/lib/store/generations/ranges';
import { openChannel, type Channel } from '../deliver/channel';
import { sweepExtras } from '../deliver/compare';
import { forgetWhatStopped, startsEmpty } from '../deliver/rejections';
import { callEngine } from '../run/call-engine';
import { logOnce, whileHeld, type Job } from '../run/job';
import { describeLane, type Lane } from '../run/lane';
import { bindPlan, type Part } from './bind';
import { loadAllRanges } from './load';
import { prepareGeneration } from './prepare';
import { publishGeneration, settleIndex } from './publish';

/** What a mode adds to a load. A full run adds nothing. */
export interface LoadHooks {
  /** Before anything is changed: throws when the mode cannot work. May give the catalog's fingerprint. */
  admit?(parts: Part[]): Promise<string | undefined>;
  /** The generation exists, and no row has been read for it yet. */
  follow?(generation: Generation, parts: Part[]): Promise<void>;
  /** The generation being replaced must take no more writes once this resolves. */
  retire?(): Promise<void>;
}

/** Fills a new generation and makes it current. Called again after any interruption, it goes on where it stopped. */
export async function loadIndex(job: Job, lane: Lane, hooks: LoadHooks = {}): Promise<void> {
  const unfinished = await findResumable(job, lane);
  if (unfinished) await logOnce(job, 'info', `${describeLane(lane)} goes on from its checkpoints.`);
  const { generation, parts } = unfinished
    ? { generation: unfinished, parts: await bindPlan(job.source, unfinished.plan) }
    : await prepareGeneration(job, lane, hooks);
  const channel = openChannel(job, lane, generation, parts);

  if (generation.state === 'loading') {
    if (unfinished) await forgetWhatStopped(job, channel);
    await job.enter(lane, 'loading');
    await loadAllRanges(job, lane, generation, parts);
    await job.enter(lane, 'waiting');
    await checkCount(job, channel);
    await whileHeld(job, (tx) => updateGeneration(tx, generation.id, { state: 'loaded' }));
  }
  await publishGeneration(job, channel, hooks);
}

async function findResumable(job: Job, lane: Lane): Promise<Generation | undefined> {
  const last = (await generationsOfIndex(job.db, lane)).at(-1);
  if (last?.runId !== job.run.id || last.signature !== lane.signature || last.rebuildReason) return undefined;
  if (last.state !== 'loaded' && (last.state !== 'loading' || last.plan.entries.some(isKeyless))) return undefined;
  if (last.origin && !sameSource(last.origin, await readOrigin(job.source))) return undefined;
  // Checkpoints are worth nothing once someone has deleted what they stand for.
  const name = last.stagingName ?? lane.indexName;
  return !lane.engine.stores || (await callEngine(job, lane, () => lane.writer.inspect(name))) ? last : undefined;
}

/** The engine must hold exactly what it has confirmed. */
async function checkCount(job: Job, channel: Channel): Promise<void> {
  const { lane, generation } = channel;
  const held = await settleIndex(job, channel);
  if (held === undefined) return;
  const { written, retried } = await loadProgress(job.db, generation.id);
  const exclusive = startsEmpty(lane, generation);
  const keyed = !generation.plan.entries.some(isKeyless);
  if (held > written && keyed && (generation.sweep || (exclusive && retried))) return sweepExtras(job, channel);
  if (!exclusive || held === written || (held > written && !channel.target.staging)) return;

  // Loading the same ranges again would not help, so the next attempt starts afresh.
  await updateGeneration(job.db, generation.id, { state: 'preparing' });
  const message = `${describeLane(lane)} confirmed ${countOf(written, 'document')} but holds ${formatCount(held)}.`;
  throw new IndexloomError('count_mismatch', message, {
    remedy:
      'Check that ids are unique, that no ingest pipeline drops documents, and that nothing else writes to the index.',
  });
}
