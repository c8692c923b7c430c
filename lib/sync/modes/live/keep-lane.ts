import { isEqual } from 'es-toolkit';
import { pause } from '@/lib/destinations/with-retries';
import { unconfirmedLive } from '@/lib/model/engines/load-refusal';
import { IndexloomError, PassingError, toReport } from '@/lib/model/errors';
import { Doorbell } from '@/lib/model/runs/doorbell';
import { Interruption } from '@/lib/model/runs/interruption';
import { takeFingerprint } from '@/lib/sources/postgres/log/fingerprint';
import { outwaitTransactions } from '@/lib/sources/postgres/log/visibility';
import { watchesOf, type Watch } from '@/lib/sources/postgres/log/watches';
import { publishEntries } from '@/lib/sources/postgres/preflight/preflight';
import { readSlot } from '@/lib/sources/postgres/slots/slot';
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
import { assertFollowable, bindKeys, bindPlan } from '@/lib/sync/generation/bind';
import { finishSwaps } from '@/lib/sync/generation/publish';
import { loadIndex, type LoadHooks } from '@/lib/sync/generation/rebuild';
import { reviewGeneration } from '@/lib/sync/generation/review';
import { Brake } from '@/lib/sync/run/brake';
import { inspectIndex } from '@/lib/sync/run/call-engine';
import type { Job } from '@/lib/sync/run/job';
import type { Lane } from '@/lib/sync/run/lane';
import { isFinal, rethrowUnlessOwn } from '@/lib/sync/run/troubles';
import type { Live } from './run-live';

const MARK_POLL_MS = 500;
const MARK_POLLS_PER_INSPECTION = 10;
const MARK_POLLS_PER_REVIEW = 120;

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
      while (old && (await isUnsure(job.db, old.id))) await pause(MARK_POLL_MS, stopping);
    };
    // A delivery that keeps failing keeps renewing the doubt, so it is not waited for.
    if (old && !(await isMarked(job.db, old.id))) await outwait();
    await stopDelivery();
    await outwait();
  }

  try {
    for (;;) {
      const judged = await lossesOf(job, lane);
      try {
        if (!lane.engine.confirms(lane.target.destination)) throw unconfirmedLive(lane.target.destination);
        await finishSwaps(job, lane);
        const current = (await generationsOfIndex(job.db, lane)).find(
          ({ state, runId }) => state === 'current' && runId === job.run.id,
        );
        loaded ||= current !== undefined;
        if (delivery?.generation.id !== current?.id) await stopDelivery();
        // One that another source filled is not followed, and must take no document from this one.
        if (current && live.following.generations.has(current.id)) delivery ??= startDelivery(job, live, lane, current);
        if (current?.signature === lane.signature)
          await awaitMark(job, lane, current, () => live.troubles.clear(activity));
        while (!live.capture.streaming) await pause(50, stopping);
        await live.inTurn(lane, () => loadIndex(job, lane, { ...followingHooks(job, live, lane), retire }));
      } catch (error) {
        if (!loaded && !stopping.aborted) onFirstFailure(error);
        await live.troubles.endure(job, activity, error);
        if (toReport(error).code === 'shrink') await awaitConsent(job, lane, judged);
      }
    }
  } finally {
    await stopDelivery();
  }
}

/** Judging a held loss again reads the whole source, so that waits for a consent, or else for a minute. */
async function awaitConsent(job: Job, lane: Lane, judged: unknown): Promise<void> {
  for (let polls = 0; polls < MARK_POLLS_PER_REVIEW && isEqual(await lossesOf(job, lane), judged); polls += 1)
    await pause(MARK_POLL_MS, job.brake.stopping);
}

async function lossesOf(job: Job, lane: Lane): Promise<unknown> {
  return (await generationsOfIndex(job.db, lane)).map(({ id, loss, rebuildReason }) => [id, loss, rebuildReason]);
}

async function awaitMark(job: Job, lane: Lane, generation: Generation, onWell: () => Promise<void>): Promise<void> {
  const { id } = generation;
  for (let polls = 0; !(await isMarked(job.db, id)); polls += 1) {
    await job.enter(lane, 'following');
    // A consent that no rebuild was waiting for must not cover a later one.
    if (polls === 0) await setConsent(job.db, isGeneration(id), false);
    if (polls % MARK_POLLS_PER_REVIEW === MARK_POLLS_PER_INSPECTION) await reviewGeneration(job, lane, generation);
    if (polls % MARK_POLLS_PER_INSPECTION === 0) {
      if (lane.engine.stores && !(await inspectIndex(job, lane))) return markForRebuild(job.db, id, INDEX_DELETED);
      await onWell();
    }
    await pause(MARK_POLL_MS, job.brake.stopping);
  }
}

/** The order is what makes a load safe beside writes: publish, capture, outwait open transactions, and only then read. */
function followingHooks(job: Job, live: Live, lane: Lane): LoadHooks {
  const { source, stream, following, troubles, alone } = live;
  let watches: Watch[] = [];
  return {
    async admit(parts) {
      for (const part of parts) assertFollowable(part, 'live sync');
      const entries = parts.map((part) => part.bound);
      await alone(() => publishEntries(source, entries, stream.publication));
      watches = await watchesOf(source, entries, stream.publication);
      return takeFingerprint(source, watches, stream.publication);
    },
    async follow(generation) {
      following.add(generation, watches);
      const slot = await readSlot(source, live.stream.slot);
      if (!slot || slot.lost || slot.confirmed === 0n)
        throw new PassingError('source_unavailable', 'The replication slot is being made again.');
      const activity = { name: 'The load', lane };
      await outwaitTransactions(source, job.brake.stopping, async (obstacle) => {
        await troubles.report(activity, obstacle);
      }).finally(() => troubles.forget(activity));
    },
  };
}

export interface Delivery {
  generation: Generation;
  /** Lets the writes in flight finish. */
  stop(): Promise<void>;
}

/** Keeps a current generation fresh, in the background. It gives up only on what ends the whole stretch of work. */
export function startDelivery(job: Job, live: Live, lane: Lane, generation: Generation): Delivery {
  const brake = new Brake().follow(job.brake.stopping);
  const inner = { ...job, brake };
  const activity = { name: 'Delivery', lane };
  const doorbell = live.following.generations.get(generation.id)?.doorbell ?? new Doorbell();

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
        await live.troubles.endure(inner, activity, error);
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
