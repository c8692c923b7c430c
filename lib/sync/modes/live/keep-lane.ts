import { isEqual } from 'es-toolkit';
import { pause } from '@/lib/destinations/with-retries';
import { unconfirmedLive } from '@/lib/model/engines/load-refusal';
import { IndexloomError, isFinal, toReport } from '@/lib/model/errors';
import { Doorbell } from '@/lib/model/runs/doorbell';
import { Interruption } from '@/lib/model/runs/interruption';
import {
  generationsOfIndex,
  INDEX_DELETED,
  isGeneration,
  isMarked,
  isUnsure,
  markForRebuild,
  setConsent,
  type Generation,
} from '@/lib/store/generations/generations';
import { readPending } from '@/lib/store/generations/pending-keys';
import { openChannel, type Channel } from '@/lib/sync/deliver/channel';
import { deliverDeletes, deliverForever } from '@/lib/sync/deliver/deliver';
import { Blocked, deliverBatch } from '@/lib/sync/deliver/deliver-batch';
import { assertFollowable, bindKeys, bindPlan, feedsOf } from '@/lib/sync/generation/bind';
import { nextStep } from '@/lib/sync/generation/lifecycle';
import { finishSwaps } from '@/lib/sync/generation/publish';
import { loadIndex, type LoadHooks } from '@/lib/sync/generation/rebuild';
import { reviewGeneration } from '@/lib/sync/generation/review';
import { Brake } from '@/lib/sync/run/brake';
import { inspectIndex } from '@/lib/sync/run/call-engine';
import type { Job } from '@/lib/sync/run/job';
import type { Lane } from '@/lib/sync/run/lane';
import { rethrowUnlessOwn } from '@/lib/sync/run/troubles';
import { follow } from './capture';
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
        const current = generations.find(({ state, runId }) => state === 'current' && runId === job.run.id);
        loaded ||= current !== undefined;
        if (delivery?.generation.id !== current?.id) await stopDelivery();
        // One that another source filled is not followed, and must take no document from this one.
        if (current && live.following.has(current.id)) delivery ??= startDelivery(job, live, lane, current);
        if (current && nextStep(generations, job.run.id, lane.fits).step === 'serve')
          await awaitMark(job, lane, current, () => live.troubles.clear(activity));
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

/** The steady state of live sync. Returns when the generation is owed a rebuild. */
async function awaitMark(job: Job, lane: Lane, generation: Generation, onWell: () => Promise<void>): Promise<void> {
  const { id } = generation;
  const { inspectMs, reviewMs, rebuildPollMs } = job.timings;
  await job.enter(lane, 'following');
  // A consent that no rebuild was waiting for must not cover a later one.
  await setConsent(job.db, isGeneration(id), false);
  for (let [inspectAt, reviewAt] = [0, Date.now() + inspectMs]; !(await isMarked(job.db, id));) {
    if (Date.now() >= reviewAt) {
      await reviewGeneration(job, lane, generation);
      reviewAt = Date.now() + reviewMs;
    }
    if (Date.now() >= inspectAt) {
      if (lane.engine.stores && !(await inspectIndex(job, lane))) return markForRebuild(job.db, id, INDEX_DELETED);
      await onWell();
      inspectAt = Date.now() + inspectMs;
    }
    await pause(rebuildPollMs, job.brake.stopping);
  }
}

/** The order is what makes a load safe beside writes: log, capture, outwait open transactions, and only then read. */
function followingHooks(job: Job, live: Live, lane: Lane): LoadHooks {
  const { log, troubles } = live;
  return {
    admit(parts) {
      for (const part of parts) assertFollowable(part, 'live sync');
      return log.admit(feedsOf(parts));
    },
    async follow(generation, parts) {
      await follow(live, generation, parts);
      const activity = { name: 'The load', lane };
      await log
        .awaitOpenWrites(job.brake.stopping, async (obstacle) => void (await troubles.report(activity, obstacle)))
        .finally(() => troubles.forget(activity));
    },
  };
}

interface Delivery {
  generation: Generation;
  /** Lets the writes in flight finish. */
  stop(): Promise<void>;
}

/** Keeps a current generation fresh, in the background. It gives up only on what ends the whole stretch of work. */
function startDelivery(job: Job, live: Live, lane: Lane, generation: Generation): Delivery {
  const brake = new Brake().follow(job.brake.stopping);
  const inner = { ...job, brake };
  const activity = { name: 'Delivery', lane };
  const doorbell = live.following.get(generation.id)?.doorbell ?? new Doorbell();

  let examined = 0;

  /** A row that has been deleted must not stay searchable, whatever keeps the others from being written. */
  async function keepDeleting(): Promise<void> {
    if ((await readPending(job.db, generation.id, { limit: 1, since: examined })).keys.length === 0) return;
    const channel = openChannel(inner, lane, generation, await bindKeys(job.source, generation.plan));
    examined = await deliverDeletes(inner, channel, examined);
  }

  async function deliver(): Promise<never> {
    let channel: Channel | undefined;
    for (let blocked: number[] = []; ;) {
      try {
        channel ??= openChannel(inner, lane, generation, await bindPlan(job.source, generation.plan));
        // Under `onError: stop` nothing else is written until the rejected documents have gone through.
        if (blocked.length > 0) {
          await deliverBatch(
            inner,
            channel,
            await readPending(job.db, generation.id, { limit: blocked.length, only: blocked }),
          );
          blocked = [];
        }
        await deliverForever(inner, channel, doorbell, () => live.troubles.clear(activity));
      } catch (error) {
        if (error instanceof Blocked) blocked = error.positions;
        if (error instanceof IndexloomError && error.code === 'index_missing')
          await markForRebuild(job.db, generation.id, INDEX_DELETED);
        else if (isFinal(error)) await keepDeleting().catch((cause: unknown) => rethrowUnlessOwn(inner, cause));
        await live.troubles.reportAndWait(inner, activity, error);
      }
    }
  }

  const ended = deliver()
    .catch((error: unknown) => brake.stopping.aborted || job.brake.stop(error))
    .finally(() => brake.release());
  return {
    generation,
    async stop() {
      brake.stop(new Interruption('restart'));
      await ended;
      if (!job.brake.stopping.aborted) await live.troubles.forget(activity);
    },
  };
}
