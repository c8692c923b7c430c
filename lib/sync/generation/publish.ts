import { RELEASE_DEFAULTS } from '@/lib/model/definition/search';
import { workFor } from '@/lib/model/engines/work';
import { toReport } from '@/lib/model/errors';
import type { Verdict } from '@/lib/model/runs/release';
import { sameSource } from '@/lib/sources/feed';
import {
  amendGeneration,
  currentGeneration,
  generationsOfIndex,
  transition,
  type Generation,
} from '@/lib/store/generations/generations';
import { markIndexWritten } from '@/lib/store/generations/index-owners';
import { withdrawRequestedRebuild } from '@/lib/store/generations/marks';
import { loadProgress } from '@/lib/store/generations/ranges';
import { forgetDropped, recordRelease } from '@/lib/store/generations/releases';
import { refreshAndCount, type Channel } from '../deliver/channel';
import { deliverBacklog } from '../deliver/deliver';
import { firstLook } from '../patrol/look';
import { callEngine, inspectIndex } from '../run/call-engine';
import type { Job } from '../run/job';
import { describeLane, type Lane } from '../run/lane';
import { undoTuning } from './adopt';
import { assertMayLoad, guardRemoval, judge, takeBaseline } from './gates';
import { currentOf, nextStep } from './lifecycle';
import type { LoadHooks } from './rebuild';
import { searchableIn, testServing, wordsOf } from './search-tests';

/** Catches a loaded or held generation up with what changed meanwhile. It then serves, unless a gate holds it. */
export async function publishGeneration(job: Job, channel: Channel, hooks: LoadHooks): Promise<void> {
  const { db, run } = job;
  const { lane, generation } = channel;
  const from = generation.state === 'held' ? 'held' : 'loaded';
  await deliverBacklog(job, channel);
  const documents = await refreshAndCount(job, channel);
  if (!generation.stagingName) {
    await transition(db, run, generation.id, 'loaded', 'current', await firstLook(job, lane, generation));
    return testServing(job, lane, generation);
  }

  // The load may have taken hours, in which someone else could have filled an index of this name.
  const existing = await inspectIndex(job, lane);
  await assertMayLoad(job, lane, existing);
  const serving = await currentGeneration(db, lane);
  const [before, after] = [existing?.documents ?? 0, documents ?? (await loadProgress(db, generation.id)).written];
  const isRelease = Boolean(existing && serving && differsFrom(lane, serving, generation));
  if (isRelease) {
    const candidate = searchableIn(job, lane, generation);
    const baseline = await takeBaseline(searchableIn(job, lane, serving!), serving!, before, await wordsOf(candidate));
    const verdict = await judge(job, lane, baseline, candidate, after);
    if (verdict.holds.length > 0) return hold(job, channel, serving!, from, verdict);
    await amendGeneration(db, run, generation.id, { verdict });
  } else await guardRemoval(job, lane, { before, after, serving, remapped: !serving || !lane.fits(serving) });
  await putInPlace(job, channel, hooks, { from, isRelease });
}

/** A change to the definition may not concern this destination. Another source does, though no plan shows it. */
function differsFrom(lane: Lane, serving: Generation, next: Generation): boolean {
  if (lane.fits(serving)) return false;
  const moved = serving.origin && next.origin && !sameSource(serving.origin, next.origin);
  return moved || workFor(lane.engine, serving.plan, next.plan) !== 'nothing';
}

async function hold(
  job: Job,
  { lane, generation }: Channel,
  serving: Generation,
  from: 'loaded' | 'held',
  verdict: Verdict,
): Promise<void> {
  const reasons = verdict.holds.map(({ message }) => message).join(' ');
  const message = `Version ${generation.version} of ${describeLane(lane)} is held, and version ${serving.version} goes on serving. ${reasons}`;
  await job.db.transaction(async (tx) => {
    await transition(tx, job.run, generation.id, from, 'held', { verdict });
    await withdrawRequestedRebuild(tx, serving.id);
    if (from === 'loaded') await recordRelease(tx, lane.pipelineId, 'hold', message);
  });
  await job.log('warning', message);
}

/** Records the decision to swap, and swaps. A `stale` generation takes no more documents first. */
export async function putInPlace(
  job: Job,
  channel: Channel,
  hooks: LoadHooks,
  { from, isRelease, stale }: { from: 'loaded' | 'held' | 'previous'; isRelease: boolean; stale?: boolean },
): Promise<void> {
  const { lane, generation } = channel;
  await hooks.retire?.();
  if (!stale && (await deliverBacklog(job, channel))) await refreshAndCount(job, channel);
  job.brake.stopping.throwIfAborted();
  await job.enter(lane, 'swapping');
  const planned = await callEngine(job, lane, () => lane.writer.planSwap(lane.indexName, generation.stagingName!));
  const { keepPreviousHours } = { ...RELEASE_DEFAULTS, ...job.pipeline.release };
  const keeps = isRelease && planned.outgoing && (await currentGeneration(job.db, lane));
  const swap = { ...planned, isRelease, keepMs: keeps ? Math.round(keepPreviousHours * 3_600_000) : 0 };
  await job.db.transaction(async (tx) => {
    await transition(tx, job.run, generation.id, from, 'swapping', { swap });
    await markIndexWritten(tx, lane);
  });
  await finishInterrupted(job, lane);
}

/**
 * Carries through a swap that was decided on, takes back settings that were being tried, and drops what has been
 * given up. Gives the index's generations as they are afterwards.
 */
export async function finishInterrupted(job: Job, lane: Lane): Promise<Generation[]> {
  for (;;) {
    const generations = await generationsOfIndex(job.db, lane);
    const [next, current] = [nextStep(generations, job.run, lane.fits), currentOf(generations)];
    const abandoned = generations.find(({ state }) => state === 'dropping');
    if (next.step === 'swap') await carryOut(job, lane, next.generation);
    else if (current?.tuning) await undoTuning(job, lane, current);
    else if (!abandoned) return generations;
    else {
      await callEngine(job, lane, () => lane.writer.discard(lane.indexName, abandoned.stagingName!));
      await forgetDropped(job.db, abandoned.id);
    }
  }
}

async function carryOut(job: Job, lane: Lane, generation: Generation): Promise<void> {
  const { id, version, request } = generation;
  const swap = generation.swap!;
  try {
    await callEngine(job, lane, () => lane.writer.activate(swap));
  } catch (error) {
    // With its index gone there is nothing to carry through, and the next attempt must start afresh.
    if (toReport(error).code === 'index_missing') await transition(job.db, job.run, id, 'swapping', 'dropping');
    throw error;
  }
  if (swap.outgoing && !swap.keepMs) await callEngine(job, lane, () => lane.writer.discard(swap.name, swap.outgoing!));
  const look = await firstLook(job, lane, generation);
  const message = `${describeLane(lane)} now serves version ${version}${request?.restoredAs ? ' again' : ''}.`;
  await job.db.transaction(async (tx) => {
    await transition(tx, job.run, id, 'swapping', 'current', look);
    if (swap.isRelease)
      await recordRelease(tx, lane.pipelineId, request?.restoredAs ? 'rollback' : 'promote', message, request?.by);
  });
  await job.log('info', message);
  await testServing(job, lane, generation);
}
