import { isEqual } from 'es-toolkit';
import { pause } from '@/lib/destinations/with-retries';
import { unconfirmedLive } from '@/lib/model/engines/load-refusal';
import { toReport } from '@/lib/model/errors';
import { generationsOfIndex, type Generation } from '@/lib/store/generations/generations';
import { isMarked, isUnsure, markForRebuild } from '@/lib/store/generations/marks';
import { assertFollowable, feedsOf } from '@/lib/sync/generation/bind';
import { currentOf, nextStep, standsBy } from '@/lib/sync/generation/lifecycle';
import { finishInterrupted } from '@/lib/sync/generation/publish';
import { loadIndex, type LoadHooks } from '@/lib/sync/generation/rebuild';
import { stepRelease } from '@/lib/sync/generation/release';
import { patrol } from '@/lib/sync/patrol/patrol';
import type { Job } from '@/lib/sync/run/job';
import type { Lane } from '@/lib/sync/run/lane';
import { attach, needsAttaching } from './attach';
import { awaitLog, follow } from './capture';
import { startDelivery, type Delivery } from './deliver-live';
import type { Live } from './run-live';
import { startStandBy } from './stand-by';

/**
 * Keeps one index right for as long as the run goes on: it delivers to the current generation and to those that stand
 * by, and builds the next beside them whenever one is owed. `onFirstFailure` hears of failures until the index has once
 * been loaded.
 */
export async function keepLane(
  job: Job,
  live: Live,
  lane: Lane,
  onFirstFailure: (error: unknown) => void,
): Promise<never> {
  const activity = { name: 'Upkeep', lane };
  const { stopping } = job.brake;
  let delivery: Delivery | undefined;
  let standingBy: Delivery[] = [];
  let loaded = false;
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

  /** A write of unknown outcome is addressed to a name, and must not land in the generation that has the name next. */
  async function retire(): Promise<void> {
    const outwait = async ({ id }: Generation): Promise<void> => {
      while (await isUnsure(job.db, id)) await pause(job.timings.rebuildPollMs, stopping);
    };
    const old = delivery?.generation;
    // A healthy delivery goes on during the wait. One that is failing would extend the wait for ever.
    if (old && !(await isMarked(job.db, old.id))) await outwait(old);
    await Promise.all([stopDelivery(), stopStandingBy()]);
    if (old) await outwait(old);
    for (const requested of await generationsOfIndex(job.db, lane)) if (requested.request) await outwait(requested);
  }

  // The order is what makes a load safe beside writes: log, capture, outwait open transactions, and only then read.
  const hooks: LoadHooks = {
    admit(parts) {
      for (const part of parts) assertFollowable(part, 'live sync');
      return live.log.admit(feedsOf(parts));
    },
    follow: (generation, parts) => follow(live, generation, parts),
    awaitLog: () => awaitLog(job, live, lane),
    retire,
  };

  /** Does the next thing that the index needs. */
  async function step(): Promise<void> {
    if (!lane.engine.confirms(lane.target.destination)) throw unconfirmedLive(lane.target.destination);
    await stopStandingBy();
    const generations = await finishInterrupted(job, lane);
    const current = currentOf(generations);
    if (current && needsAttaching(job, live, current)) {
      const change = live.following.get(current.id)?.catalogChange;
      if (await attach(job, live, lane, current, stopDelivery)) return;
      if (change) return markForRebuild(job.db, current.id, change);
    }
    const own = current?.runId === job.run.id ? current : undefined;
    loaded ||= own !== undefined;
    if (delivery?.generation.id !== own?.id || delivery?.generation.version !== own?.version) await stopDelivery();
    // One that another source filled is not followed, and must take no document from this one.
    if (own && live.following.has(own.id)) delivery ??= startDelivery(job, live, lane, own);
    if (!needsLoad && (await stepRelease(job, lane, hooks))) return;

    standingBy = generations.filter(standsBy).map((one) => startStandBy(job, live, lane, one));
    const next = nextStep(generations, job.run, lane.fits);
    needsLoad = next.step !== 'serve' && next.step !== 'wait';
    if (needsLoad) {
      while (!live.log.isReading) await pause(50, stopping);
      await live.inTurn(lane, () => loadIndex(job, lane, hooks));
      needsLoad = false;
    } else if (own && !own.rebuildReason) {
      await live.troubles.clear(activity);
      await patrol(job, live, lane, own);
    } else {
      // What serves cannot be kept right, and its successor waits for a user.
      await job.enter(lane, 'following');
      await awaitNews(job, lane, await lossesOf(job, lane));
    }
  }

  try {
    for (;;) {
      const judged = await lossesOf(job, lane);
      try {
        await step();
      } catch (error) {
        if (!loaded && !stopping.aborted) onFirstFailure(error);
        await live.troubles.reportAndWait(job, activity, error);
        if (toReport(error).code === 'shrink') await awaitNews(job, lane, judged);
      }
    }
  } finally {
    await Promise.all([stopDelivery(), stopStandingBy()]);
  }
}

/** Judging a loss again reads the whole source, so that waits for a consent or a mark, or else for a minute. */
async function awaitNews(job: Job, lane: Lane, judged: unknown): Promise<void> {
  for (
    const until = Date.now() + job.timings.reviewMs;
    Date.now() < until && isEqual(await lossesOf(job, lane), judged);
  )
    await pause(job.timings.rebuildPollMs, job.brake.stopping);
}

async function lossesOf(job: Job, lane: Lane): Promise<unknown> {
  return (await generationsOfIndex(job.db, lane)).map(({ id, loss, rebuildReason }) => [id, loss, rebuildReason]);
}
