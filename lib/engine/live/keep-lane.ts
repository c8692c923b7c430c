import { isEqual } from 'es-toolkit';
import { pause } from '@/lib/destinations/with-retries';
import { unconfirmedLive } from '@/lib/model/engines/unconfirmed-live';
import { PassingError, toReport } from '@/lib/model/errors';
import { takeFingerprint } from '@/lib/postgres/replication/fingerprint';
import { publishEntries } from '@/lib/postgres/replication/preflight';
import { readSlot } from '@/lib/postgres/replication/slot';
import { outwaitTransactions } from '@/lib/postgres/replication/visibility';
import { watchesOf, type Watch } from '@/lib/postgres/replication/watches';
import {
  generationsOfIndex,
  INDEX_DELETED,
  isGeneration,
  isMarked,
  isUnsure,
  markForRebuild,
  setConsent,
  type Generation,
} from '@/lib/store/generations';
import { inspectIndex } from '../call-engine';
import type { Job } from '../job';
import type { Lane } from '../lane';
import type { LoadHooks } from '../load/load-hooks';
import { loadIndex } from '../load/load-index';
import { finishSwaps } from '../load/publish-generation';
import { assertFollowable } from '../plan-index';
import { reviewGeneration } from '../review-mapping';
import { startDelivery, type Delivery } from './deliver-live';
import type { Live } from './live';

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
