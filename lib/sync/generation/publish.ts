import { RELEASE_DEFAULTS } from '@/lib/model/definition/search';
import type { ExistingIndex } from '@/lib/model/engines/definition';
import { workFor } from '@/lib/model/engines/work';
import { toReport, unlessFinal } from '@/lib/model/errors';
import type { Hold, Verdict } from '@/lib/model/runs/release';
import { sameSource } from '@/lib/sources/feed';
import {
  amendGeneration,
  currentGeneration,
  generationsOfIndex,
  ofIndex,
  transition,
  type Generation,
} from '@/lib/store/generations/generations';
import { markIndexWritten } from '@/lib/store/generations/index-owners';
import { markForPass, withdrawRequestedRebuild } from '@/lib/store/generations/marks';
import { loadProgress } from '@/lib/store/generations/ranges';
import { forgetDropped, recordRelease } from '@/lib/store/generations/releases';
import { whileHeld } from '@/lib/store/runs/lifecycle';
import { outwaitLateWrites, refreshAndCount, type Channel } from '../deliver/channel';
import { deliverBacklog } from '../deliver/deliver';
import { firstLook } from '../patrol/look';
import { callEngine, inspectIndex } from '../run/call-engine';
import type { Job } from '../run/job';
import { describeLane, type Lane } from '../run/lane';
import { undoTuning } from './adopt';
import { assertMayLoad, guardRemoval, judge, takeBaseline } from './gates';
import { currentOf, nextStep } from './lifecycle';
import type { LoadHooks } from './rebuild';
import { assertLoadSparesOthers } from './references';
import { searchableIn, testServing, wordsOf } from './search-tests';

/** A staged generation at the gates. Only a release has a verdict. */
interface Candidate {
  channel: Channel;
  serving: Generation | undefined;
  documents: Verdict['documents'];
  verdict?: Verdict;
}

/** Catches a group's loaded or held generations up with what changed meanwhile. They then serve, unless a gate holds one. */
export async function publishGenerations(job: Job, channels: Channel[], hooks: LoadHooks): Promise<void> {
  const candidates: Candidate[] = [];
  for (const channel of channels) {
    const { lane, generation } = channel;
    await deliverBacklog(job, channel);
    const documents = await refreshAndCount(job, channel);
    if (generation.stagingName) candidates.push(await takeToGates(job, channel, documents));
    else {
      await transition(job.db, job.run, generation.id, 'loaded', 'current', await firstLook(job, lane, generation));
      await testServing(job, lane, generation);
    }
  }
  if (candidates.length === 0) return;
  const stopped = candidates.find(({ verdict }) => verdict?.holds.length);
  if (stopped) return hold(job, candidates, stopped);
  for (const { channel, verdict } of candidates)
    if (verdict) await amendGeneration(job.db, job.run, channel.generation.id, { verdict });
  await putInPlace(job, candidates, hooks, { isRelease: candidates.some(({ verdict }) => verdict) });
}

async function takeToGates(job: Job, channel: Channel, counted: number | undefined): Promise<Candidate> {
  const { lane, generation } = channel;
  // The load may have taken hours, in which someone else could have filled an index of this name, or referred to it.
  const existing = await inspectIndex(job, lane);
  await assertMayLoad(job, lane, existing);
  if (existing) await assertLoadSparesOthers(job, lane);
  const serving = await currentGeneration(job.db, lane);
  const [before, after] = [existing?.documents ?? 0, counted ?? (await loadProgress(job.db, generation.id)).written];
  const candidate = { channel, serving, documents: { before, after } };
  if (!existing || !serving || !differsFrom(lane, serving, generation)) {
    await guardRemoval(job, lane, { before, after, serving, remapped: !serving || !lane.fits(serving) });
    return candidate;
  }
  const searchable = searchableIn(job, lane, generation);
  const baseline = await takeBaseline(searchableIn(job, lane, serving), serving, before, await wordsOf(searchable));
  return { ...candidate, verdict: await judge(job, lane, baseline, searchable, after) };
}

/** True when the source is another database, or the change to the definition needs any work in this destination. */
function differsFrom(lane: Lane, serving: Generation, next: Generation): boolean {
  if (lane.fits(serving)) return false;
  const moved = serving.origin && next.origin && !sameSource(serving.origin, next.origin);
  return moved || workFor(lane.engine, serving.plan, next.plan) !== 'nothing';
}

/** A channel has its generation as it was when it was opened, so one that says `loading` has been loaded since. */
function stateOf({ generation: { state } }: Channel): 'loaded' | 'held' | 'previous' {
  return state === 'held' || state === 'previous' ? state : 'loaded';
}

async function hold(job: Job, candidates: Candidate[], stopped: Candidate): Promise<void> {
  const waits: Hold = {
    gate: 'approval',
    message: `It is swapped together with ${stopped.channel.lane.indexName}, which is held.`,
  };
  const messages: string[] = [];
  await whileHeld(job.db, job.run, async (tx) => {
    for (const {
      channel,
      serving,
      documents,
      verdict: own = { ...stopped.verdict!, holds: [], tests: [], probes: [] },
    } of candidates) {
      const { lane, generation } = channel;
      const verdict = { ...own, documents, holds: own.holds.length > 0 ? own.holds : [waits] };
      const reasons = verdict.holds.map(({ message }) => message).join(' ');
      const meanwhile = serving ? `, and version ${serving.version} goes on serving` : '';
      const message = `Version ${generation.version} of ${describeLane(lane)} is held${meanwhile}. ${reasons}`;
      await transition(tx, job.run, generation.id, stateOf(channel), 'held', { verdict });
      if (serving) await withdrawRequestedRebuild(tx, serving.id);
      if (stateOf(channel) === 'loaded') await recordRelease(tx, lane.pipelineId, 'hold', message);
      messages.push(message);
    }
  });
  for (const message of messages) await job.log('warning', message);
}

/**
 * Returns once nothing more can be written, or land, in the generation that serves or in one that is asked to. A write
 * is addressed to a name, and must not reach the generation that has the name next.
 */
export async function retireIndex(job: Job, lane: Lane, hooks: LoadHooks): Promise<void> {
  await (hooks.of?.(lane) ?? hooks).stopWriting?.();
  for (const generation of await generationsOfIndex(job.db, lane))
    if (generation.state === 'current' || generation.request) await outwaitLateWrites(job, generation);
}

/** Records the decision to swap, for the whole set at once, and swaps. A `stale` generation takes no more documents first. */
export async function putInPlace(
  job: Job,
  set: { channel: Channel; stale?: boolean }[],
  hooks: LoadHooks,
  { isRelease }: { isRelease: boolean },
): Promise<void> {
  for (const { lane } of set.map(({ channel }) => channel)) {
    await retireIndex(job, lane, hooks);
    await swapBack(job, lane, await currentGeneration(job.db, lane), hooks);
  }
  for (const { channel, stale } of set)
    if (!stale && (await deliverBacklog(job, channel))) await refreshAndCount(job, channel);
  job.brake.stopping.throwIfAborted();

  const { keepPreviousHours } = { ...RELEASE_DEFAULTS, ...job.pipeline.release };
  const swaps: [Channel, NonNullable<Generation['swap']>][] = [];
  for (const { channel } of set) {
    const { lane, generation } = channel;
    await job.enter(lane, 'swapping');
    const planned = await callEngine(job, lane, () => lane.writer.planSwap(lane.indexName, generation.stagingName!));
    const keeps = isRelease && planned.outgoing && (await currentGeneration(job.db, lane));
    swaps.push([channel, { ...planned, isRelease, keepMs: keeps ? Math.round(keepPreviousHours * 3_600_000) : 0 }]);
  }
  await whileHeld(job.db, job.run, async (tx) => {
    for (const [channel, swap] of swaps) {
      await transition(tx, job.run, channel.generation.id, stateOf(channel), 'swapping', { swap });
      await markIndexWritten(tx, channel.lane);
    }
  });
  // Back to back, since joins fail until the whole set has moved. `finishInterrupted` reports a refusal.
  for (const [{ lane }, swap] of swaps.length > 1 ? swaps : [])
    await callEngine(job, lane, () => lane.writer.activate(swap)).catch(unlessFinal);
  for (const [{ lane }] of swaps) await finishInterrupted(job, lane);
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
  await whileHeld(job.db, job.run, async (tx) => {
    await transition(tx, job.run, id, 'swapping', 'current', look);
    if (swap.isRelease)
      await recordRelease(tx, lane.pipelineId, request?.restoredAs ? 'rollback' : 'promote', message, request?.by);
  });
  await job.log('info', message);
  await testServing(job, lane, generation);
}

/**
 * Where a swap exchanges names, a request for it that lands a second time puts the previous index back. `existing` is
 * the lane's index, from a caller that has just inspected it.
 */
export async function isDisplaced(
  job: Job,
  lane: Lane,
  { swap }: Generation,
  existing?: ExistingIndex,
): Promise<boolean> {
  if (!swap?.keepMs || !swap.mark) return false;
  if ((existing ?? (await inspectIndex(job, lane)))?.mark === swap.mark) return false;
  return (await inspectIndex(job, lane, swap.incoming))?.mark === swap.mark;
}

/** Puts the current generation back, and gives true, if it is displaced. Each index may have the other's writes. */
export async function swapBack(
  job: Job,
  lane: Lane,
  current: Generation | undefined,
  hooks: LoadHooks,
): Promise<boolean> {
  if (!current || !(await isDisplaced(job, lane, current))) return false;
  // A read-back trusts a write that is confirmed after it began, though it may have gone to the other index.
  await retireIndex(job, lane, hooks);
  // Before the swap, since afterwards nothing shows that it was needed.
  await markForPass(job.db, ofIndex(lane), 'It had changed places with the previous index.', { distrust: true });
  await callEngine(job, lane, () => lane.writer.activate(current.swap!));
  return true;
}
