import { isEqual } from 'es-toolkit';
import { pause } from '@/lib/destinations/with-retries';
import { unconfirmedLive } from '@/lib/model/engines/load-refusal';
import { isFinal, toReport } from '@/lib/model/errors';
import { Interruption } from '@/lib/model/runs/interruption';
import { sameSource } from '@/lib/sources/feed';
import {
  amendGeneration,
  generationsOfIndex,
  isGeneration,
  isMarked,
  isUnsure,
  markForPass,
  markForRebuild,
  type Generation,
} from '@/lib/store/generations/generations';
import { whileHeld } from '@/lib/store/runs/lifecycle';
import { isStoreOutage } from '@/lib/store/store';
import { openChannel } from '@/lib/sync/deliver/channel';
import { assertFollowable, bindPlan, feedsOf, planLane, plansAgree } from '@/lib/sync/generation/bind';
import { assertMayLoad, guardBacklog } from '@/lib/sync/generation/gates';
import { nextStep } from '@/lib/sync/generation/lifecycle';
import { finishSwaps } from '@/lib/sync/generation/publish';
import { loadIndex, type LoadHooks } from '@/lib/sync/generation/rebuild';
import { patrol } from '@/lib/sync/patrol/patrol';
import type { Job } from '@/lib/sync/run/job';
import type { Lane } from '@/lib/sync/run/lane';
import { awaitLog, follow } from './capture';
import { startDelivery, type Delivery } from './deliver-live';
import type { Live } from './run-live';

/**
 * Keeps one index right for as long as the run goes on: it delivers to the current generation, and builds the next
 * beside it whenever one is owed. `onFirstFailure` hears of failures until the index has once been loaded.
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
  let loaded = false;

  async function stopDelivery(): Promise<void> {
    await delivery?.stop();
    delivery = undefined;
  }

  /** A write of unknown outcome is addressed to the index's name, and must not land in the next generation. */
  async function retire(): Promise<void> {
    const old = delivery?.generation;
    const outwait = async (): Promise<void> => {
      while (old && (await isUnsure(job.db, old.id))) await pause(job.timings.rebuildPollMs, stopping);
    };
    // A healthy delivery goes on during the wait. One that is failing would extend the wait for ever.
    if (old && !(await isMarked(job.db, old.id))) await outwait();
    await stopDelivery();
    await outwait();
  }

  try {
    for (;;) {
      const judged = await lossesOf(job, lane);
      try {
        if (!lane.engine.confirms(lane.target.destination)) throw unconfirmedLive(lane.target.destination);
        const generations = await finishSwaps(job, lane);
        const current = generations.find(({ state }) => state === 'current');
        const change = current && current.runId === job.run.id && live.following.get(current.id)?.catalogChange;
        if (current && !current.rebuildReason && lane.fits(current) && (change || current.runId !== job.run.id)) {
          if (await attach(job, live, lane, current, stopDelivery)) continue;
          if (change) {
            await markForRebuild(job.db, current.id, change);
            continue;
          }
        }
        const own = current?.runId === job.run.id ? current : undefined;
        loaded ||= own !== undefined;
        if (delivery?.generation.id !== own?.id) await stopDelivery();
        // One that another source filled is not followed, and must take no document from this one.
        if (own && live.following.has(own.id)) delivery ??= startDelivery(job, live, lane, own);
        if (own && nextStep(generations, job.run.id, lane.fits).step === 'serve') {
          await live.troubles.clear(activity);
          await patrol(job, live, lane, own);
          continue;
        }
        while (!live.log.isReading) await pause(50, stopping);
        await live.inTurn(lane, () => loadIndex(job, lane, { ...followingHooks(job, live, lane), retire }));
      } catch (error) {
        if (!loaded && !stopping.aborted) onFirstFailure(error);
        await live.troubles.reportAndWait(job, activity, error);
        if (toReport(error).code === 'shrink') await awaitConsent(job, lane, judged);
      }
    }
  } finally {
    await stopDelivery();
  }
}

/** Judging a held loss again reads the whole source, so that waits for a consent, or else for a minute. */
async function awaitConsent(job: Job, lane: Lane, judged: unknown): Promise<void> {
  for (
    const until = Date.now() + job.timings.reviewMs;
    Date.now() < until && isEqual(await lossesOf(job, lane), judged);
  )
    await pause(job.timings.rebuildPollMs, job.brake.stopping);
}

async function lossesOf(job: Job, lane: Lane): Promise<unknown> {
  return (await generationsOfIndex(job.db, lane)).map(({ id, loss, rebuildReason }) => [id, loss, rebuildReason]);
}

/**
 * Follows a generation that is already loaded, and has a pass bring it up to date: one that an earlier run left, or one
 * under which the catalog has changed. False when a pass would not do, so that the index must be rebuilt.
 */
async function attach(
  job: Job,
  live: Live,
  lane: Lane,
  generation: Generation,
  stopDelivery: () => Promise<void>,
): Promise<boolean> {
  const { db, run } = job;
  const isOwn = generation.runId === run.id;
  // Whoever reads a destination that keeps nothing expects a new run to begin with every document.
  if (!isOwn && !(lane.engine.stores && generation.origin && sameSource(generation.origin, await job.source.origin())))
    return false;
  const planned = await planLane(job, lane).catch((error: unknown) =>
    isFinal(error) ? undefined : Promise.reject(error),
  );
  if (!planned || !plansAgree(planned.plan, generation.plan) || (lane.engine.stores && !planned.existing)) return false;

  const parts = await bindPlan(job.source, generation.plan);
  if (!isOwn) {
    for (const part of parts) assertFollowable(part, 'live sync');
    await assertMayLoad(job, lane, planned.existing, true);
    await guardBacklog(job, openChannel(job, lane, generation, parts));
  }
  const fingerprint = await live.log.admit(feedsOf(parts), { lenient: isOwn });
  await stopDelivery();
  const change = { runId: run.id, fingerprint, ...(!isOwn && run.options.allowShrink && { loss: 'allowed' as const }) };
  await whileHeld(db, run, async (tx) => {
    await amendGeneration(tx, run, generation.id, change);
    await markForPass(
      tx,
      isGeneration(generation.id),
      'Live sync has started, and the source may have changed since the last run.',
    );
  });
  await follow(live, { ...generation, ...change }, parts).catch((error: unknown) => {
    // The next stretch of work follows every generation of the run before it reads the log.
    throw isStoreOutage(error) ? error : new Interruption('restart');
  });
  return true;
}

/** The order is what makes a load safe beside writes: log, capture, outwait open transactions, and only then read. */
function followingHooks(job: Job, live: Live, lane: Lane): LoadHooks {
  return {
    admit(parts) {
      for (const part of parts) assertFollowable(part, 'live sync');
      return live.log.admit(feedsOf(parts));
    },
    async follow(generation, parts) {
      await follow(live, generation, parts);
      await awaitLog(job, live, lane);
    },
  };
}
