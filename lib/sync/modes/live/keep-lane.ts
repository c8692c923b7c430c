import { isEqual } from 'es-toolkit';
import { pause } from '@/lib/destinations/with-retries';
import { unconfirmedLive } from '@/lib/model/engines/load-refusal';
import { toReport, unlessFinal } from '@/lib/model/errors';
import { Interruption } from '@/lib/model/runs/interruption';
import { generationsOfIndex, type Generation } from '@/lib/store/generations/generations';
import { isMarked, markForRebuild } from '@/lib/store/generations/marks';
import { outwaitLateWrites } from '@/lib/sync/deliver/channel';
import { assertFollowable, feedsOf } from '@/lib/sync/generation/bind';
import { currentOf, nextStep, standsBy } from '@/lib/sync/generation/lifecycle';
import { finishInterrupted } from '@/lib/sync/generation/publish';
import { loadIndex, type LoadHooks } from '@/lib/sync/generation/rebuild';
import { stepRelease } from '@/lib/sync/generation/release';
import { patrol } from '@/lib/sync/patrol/patrol';
import { together, type Job } from '@/lib/sync/run/job';
import type { Lane } from '@/lib/sync/run/lane';
import { attach, needsAttaching } from './attach';
import { awaitLog, follow } from './capture';
import { startDelivery, type Delivery } from './deliver-live';
import type { Live } from './run-live';
import { startStandBy } from './stand-by';

/**
 * Keeps the indexes of one group right for as long as the run goes on: it delivers to the current generations and to
 * those that stand by, and builds the next beside them whenever one is owed. `onFirstFailure` hears of failures until
 * an index has once been loaded.
 */
export async function keepGroup(
  job: Job,
  live: Live,
  group: Lane[],
  onFirstFailure: (lane: Lane, error: unknown) => void,
): Promise<never> {
  const activity = { name: 'Upkeep', lane: group[0]! };
  const keepers: Keeper[] = group.map((lane) =>
    keeperOf(job, live, lane, (other) => keepers[group.indexOf(other)]!.hooks),
  );

  /** Does the next thing that the group needs. A release or a load takes in every lane, so nothing else runs beside one. */
  async function step(): Promise<void> {
    for (const stage of ['resume', 'release', 'standBy', 'load'] as const)
      for (const keeper of keepers) if (await keeper[stage]()) return;
    if (keepers.some((keeper) => keeper.isSound())) await live.troubles.clear(activity);
    if (keepers.length === 1) return keepers[0]!.watch(job);
    await untilOneEnds(
      job,
      keepers.map(({ watch }) => watch),
    );
    for (const lane of group) await live.troubles.show(lane);
  }

  try {
    for (;;) {
      const judged = await lossesOf(job, group);
      try {
        await step();
      } catch (error) {
        for (const [at, keeper] of keepers.entries())
          if (!keeper.wasLoaded() && !job.brake.stopping.aborted) onFirstFailure(group[at]!, error);
        await live.troubles.reportAndWait(job, activity, error);
        if (toReport(error).code === 'shrink') await awaitNews(job, group, judged);
      }
    }
  } finally {
    await Promise.all(keepers.map((keeper) => keeper.stop()));
  }
}

async function untilOneEnds(job: Job, tasks: ((job: Job) => Promise<void>)[]): Promise<void> {
  const ended = new Interruption('restart');
  const ending = tasks.map((task) => (inner: Job) => task(inner).then(() => Promise.reject(ended)));
  await together(job, ending).catch((error: unknown) => error === ended || Promise.reject(error));
}

/** The stages of one lane's step, in their order. One that gives true has changed something, and the step begins again. */
interface Keeper extends Record<'resume' | 'release' | 'standBy' | 'load', () => Promise<boolean>> {
  hooks: LoadHooks;
  /** Returns when there may be something to do. */
  watch(job: Job): Promise<void>;
  isSound(): boolean;
  wasLoaded(): boolean;
  stop(): Promise<unknown>;
}

function keeperOf(job: Job, live: Live, lane: Lane, hooksOf: (lane: Lane) => LoadHooks): Keeper {
  const { stopping } = job.brake;
  let delivery: Delivery | undefined;
  let standingBy: Delivery[] = [];
  let loaded = false;
  let generations: Generation[] = [];
  /** The generation that serves, once it is this run's. */
  let own: Generation | undefined;
  /** Trying to adopt the run's version may take a pass, so it is not tried again after a load has failed. */
  let needsLoad = false;

  async function stopDelivery(): Promise<void> {
    await delivery?.stop();
    delivery = undefined;
  }

  async function stopStandingBy(): Promise<void> {
    await Promise.all(standingBy.map((one) => one.stop()));
    standingBy = [];
  }

  async function stopWriting(): Promise<void> {
    const old = delivery?.generation;
    // A healthy delivery goes on during the wait. One that is failing would extend the wait for ever.
    if (old && !(await isMarked(job.db, old.id))) await outwaitLateWrites(job, old);
    await Promise.all([stopDelivery(), stopStandingBy()]);
  }

  // The order is what makes a load safe beside writes: log, capture, outwait open transactions, and only then read.
  const hooks: LoadHooks = {
    admit(parts) {
      for (const part of parts) assertFollowable(part, 'live sync');
      return live.log.admit(feedsOf(parts));
    },
    follow: (generation, parts) => follow(live, generation, parts),
    awaitLog: () => awaitLog(job, live, lane),
    stopWriting,
    of: hooksOf,
  };

  const isSound = (): boolean => own !== undefined && !own.rebuildReason;

  return {
    hooks,
    isSound,
    wasLoaded: () => loaded,
    stop: () => Promise.all([stopDelivery(), stopStandingBy()]),

    async resume() {
      if (!lane.engine.confirms(lane.target.destination)) throw unconfirmedLive(lane.target.destination);
      await stopStandingBy();
      generations = await finishInterrupted(job, lane);
      const current = currentOf(generations);
      if (current && needsAttaching(job, live, current)) {
        const change = live.following.get(current.id)?.catalogChange;
        const attached = attach(job, live, lane, current, stopDelivery);
        // What is wrong with another mapping must not keep the run from its own.
        if (await (lane.fits(current) ? attached : attached.catch(unlessFinal))) return true;
        if (change) return markForRebuild(job.db, current.id, change).then(() => true);
      }
      own = current?.runId === job.run.id ? current : undefined;
      loaded ||= own !== undefined;
      if (delivery?.generation.id !== own?.id || delivery?.generation.version !== own?.version) await stopDelivery();
      // One that another source filled is not followed, and must take no document from this one.
      if (own && live.following.has(own.id)) delivery ??= startDelivery(job, live, lane, own);
      return false;
    },

    release: async () => !needsLoad && stepRelease(job, lane, hooks),

    async standBy() {
      standingBy = generations.filter(standsBy).map((one) => startStandBy(job, live, lane, one));
      return false;
    },

    async load() {
      const next = nextStep(generations, job.run, lane.fits);
      needsLoad = next.step !== 'serve' && next.step !== 'wait';
      if (!needsLoad) return false;
      while (!live.log.isReading) await pause(50, stopping);
      await live.inTurn(lane, () => loadIndex(job, lane, hooks));
      needsLoad = false;
      return true;
    },

    async watch(inner) {
      if (isSound()) return patrol(inner, live, lane, own!);
      // What serves cannot be kept right, and its successor waits for a user.
      await job.enter(lane, 'following');
      await awaitNews(inner, [lane], await lossesOf(job, [lane]));
    },
  };
}

/** Waits for a user's consent, a new reason to rebuild, or `reviewMs`. Asking the guard again reads the whole source. */
async function awaitNews(job: Job, lanes: Lane[], judged: unknown): Promise<void> {
  for (
    const until = Date.now() + job.timings.reviewMs;
    Date.now() < until && isEqual(await lossesOf(job, lanes), judged);
  )
    await pause(job.timings.rebuildPollMs, job.brake.stopping);
}

async function lossesOf(job: Job, lanes: Lane[]): Promise<unknown> {
  const generations = await Promise.all(lanes.map((lane) => generationsOfIndex(job.db, lane)));
  return generations.flat().map(({ id, loss, rebuildReason }) => [id, loss, rebuildReason]);
}
