// The steady state of live sync. Whatever the log cannot show, the patrol finds and makes pending.
import { pause } from '@/lib/destinations/with-retries';
import { patrolMs } from '@/lib/model/definition/pipeline';
import { toReport } from '@/lib/model/errors';
import type { Duty } from '@/lib/model/runs/patrol';
import { amendGeneration, isGeneration, type Generation } from '@/lib/store/generations/generations';
import {
  INDEX_DELETED,
  markForPass,
  markForRebuild,
  readPatrolState,
  setConsent,
  type PatrolState,
} from '@/lib/store/generations/marks';
import { whileHeld } from '@/lib/store/runs/lifecycle';
import { awaitCapture } from '../deliver/beside-live';
import { openChannel } from '../deliver/channel';
import { isDisplaced } from '../generation/publish';
import { reviewGeneration } from '../generation/review';
import { testServing } from '../generation/search-tests';
import { awaitLog, recordUnfollowed } from '../modes/live/capture';
import type { Live } from '../modes/live/run-live';
import { inspectIndex } from '../run/call-engine';
import { together, type Job } from '../run/job';
import type { Lane } from '../run/lane';
import { followClocks } from './clocks';
import { compareCounts, recordLook } from './look';
import type { Walk } from './pass';
import { checkDoubts, dutyOf, walkFor } from './read-back';

/** How many ranges an urgent walk reads side by side. Delivery shares the run's connections. */
const URGENT_RANGES = 2;
const PROGRESS_EVERY_MS = 1000;

/** Ends the loops of one patrol. */
class Relieved extends Error {}

/** Ends a walk that keeps to the budget, when an urgent one is owed. */
class Overtaken extends Error {}

/** Returns when the generation is owed a rebuild, has been displaced, or the catalog has changed under it. */
export async function patrol(job: Job, live: Live, lane: Lane, generation: Generation): Promise<void> {
  const { db, run, timings } = job;
  const { id } = generation;
  const follower = live.following.get(id)!;
  const channel = openChannel(job, lane, generation, follower.parts);
  const every = { readBackMs: patrolMs(job.pipeline), passMs: timings.passMs };
  const isOn = every.readBackMs > 0 && lane.engine.stores;

  /** A change to the catalog does not end an urgent walk, or a view that is often refreshed would abort every one. */
  let inUrgentWalk = false;
  async function read(): Promise<PatrolState> {
    const now = await readPatrolState(db, id);
    if (!now || now.rebuildReason || (follower.catalogChange && !inUrgentWalk)) throw new Relieved();
    return now;
  }
  let state: PatrolState;

  /** Each of the patrol's tasks fails and recovers on its own. */
  const loop = (name: string, everyMs: number, task: (job: Job) => Promise<void>) => async (inner: Job) => {
    const activity = { name, lane };
    try {
      for (;;) {
        try {
          await task(inner);
          await live.troubles.clear(activity);
          await pause(everyMs, inner.brake.stopping);
        } catch (error) {
          if (error instanceof Relieved) throw error;
          await live.troubles.reportAndWait(inner, activity, error);
        }
      }
    } finally {
      if (job.brake.stopping.aborted) live.troubles.drop(activity);
      else await live.troubles.forget(activity);
    }
  };

  let [reviewAt, countAt] = [Date.now() + timings.inspectMs, 0];
  async function look(inner: Job): Promise<void> {
    if (Date.now() >= reviewAt) {
      await reviewGeneration(inner, lane, generation);
      await recordUnfollowed(job, follower);
      reviewAt = Date.now() + timings.reviewMs;
    }
    if (!lane.engine.stores) return;
    const existing = await inspectIndex(inner, lane, lane.indexName, { gently: true });
    if (!existing) return markForRebuild(db, id, INDEX_DELETED);
    if (!isOn) return;
    if (Date.now() >= countAt) {
      const startedAt = Date.now();
      if (await isDisplaced(inner, lane, generation, existing)) throw new Relieved();
      await recordLook(inner, lane, generation, existing);
      await compareCounts(inner, lane, generation, existing);
      await testServing(inner, lane, generation);
      countAt = Math.max(startedAt + timings.countMs, Date.now());
    }
    await checkDoubts(inner, channel);
    follower.doorbell.ring();
  }

  /** A walk is costly, so its failure stands until there is a new mark, a user allows the loss, or `until` passes. */
  let failed: { error: unknown; passMarks: number; until: number } | undefined;
  async function walk(inner: Job): Promise<void> {
    const duty = dutyOf(lane, state, every);
    if (!duty?.urgent) await job.enter(lane, 'following');
    if (!duty) return;
    if (failed?.passMarks === state.passMarks && state.loss !== 'allowed' && Date.now() < failed.until)
      throw failed.error;
    if (duty.urgent) {
      await job.enter(lane, 'comparing');
      await awaitLog(inner, live, lane);
    }
    const began = (state = await read());
    const due = dutyOf(lane, began, every);
    if (!due || due.urgent !== duty.urgent) return;
    const startedAt = Date.now();
    try {
      inUrgentWalk = due.urgent;
      await walkFor(inner, due, pacedWalk(inner, due, began)).finally(() => (inUrgentWalk = false));
      if (!due.urgent) await rest(inner, began);
      state = await read();
    } catch (error) {
      if (error instanceof Overtaken) return;
      if (error instanceof Relieved) throw error;
      inner.brake.stopping.throwIfAborted();
      const isHeld = toReport(error).code === 'shrink';
      // A patrol that starts withdraws the user's consent from a generation that is owed no pass.
      if (isHeld && !began.passReason)
        await markForPass(db, isGeneration(id), 'Many of its documents are no longer in the source.');
      if (isHeld) state = await read();
      failed = {
        error,
        passMarks: (isHeld ? state : began).passMarks,
        until: Date.now() + (isHeld ? timings.reviewMs : Date.now() - startedAt),
      };
      throw error;
    }
  }

  async function rest(inner: Job, began: PatrolState): Promise<void> {
    while (live.budget.owedMs() > 0) {
      if (state.passMarks !== began.passMarks) throw new Overtaken();
      await pause(Math.min(live.budget.owedMs(), timings.rebuildPollMs), inner.brake.stopping);
    }
  }

  function pacedWalk(inner: Job, { walk: kind, urgent }: Duty, began: PatrolState): Walk {
    let [workedSince, shownAt] = [performance.now(), Date.now()];
    async function onStep(share: number, ranges: number): Promise<void> {
      follower.doorbell.ring();
      if (!urgent) live.budget.spend(performance.now() - workedSince);
      if (ranges > 0 && Date.now() - shownAt >= PROGRESS_EVERY_MS) {
        shownAt = Date.now();
        const progress = { walk: kind, done: Math.floor(share * ranges), ranges, at: new Date().toISOString() };
        await amendGeneration(db, run, id, { progress });
      }
      // The last rest comes after the walk, so that its outcome does not wait.
      if (!urgent && share < 1) await rest(inner, began);
      workedSince = performance.now();
    }
    async function awaitChanges(): Promise<void> {
      const startedAt = performance.now();
      await awaitCapture(inner);
      // Waiting is not work.
      workedSince += performance.now() - startedAt;
    }
    return { channel, began, atOnce: urgent ? URGENT_RANGES : 1, awaitChanges, onStep };
  }

  try {
    await recordUnfollowed(job, follower);
    state = await read();
    // A consent that nothing was waiting for must not cover a later loss.
    if (!state.passReason) await whileHeld(job.db, job.run, (tx) => setConsent(tx, isGeneration(id), false));
    const clocks = await followClocks(job, follower, state.cursors ?? {});
    await together(job, [
      loop('The watch', timings.rebuildPollMs, async () => void (state = await read())),
      loop('The check', timings.inspectMs, look),
      loop('The patrol', timings.rebuildPollMs, walk),
      ...(clocks ? [loop('The clock', timings.clockMs, clocks)] : []),
    ]);
  } catch (error) {
    if (!(error instanceof Relieved)) throw error;
  }
}
