import { pause } from '@/lib/destinations/with-retries';
import { isRouted } from '@/lib/model/definition/routing';
import type { BuiltDocument, Rejection } from '@/lib/model/documents/document';
import { isKeyless } from '@/lib/model/engines/key-rule';
import { IndexloomError } from '@/lib/model/errors';
import { countOf, formatCount } from '@/lib/model/format';
import { idsOf, keysOf } from '@/lib/sources/document-id';
import { hashed } from '@/lib/sources/hash';
import { transition, type Generation } from '@/lib/store/generations/generations';
import { recordLoaded } from '@/lib/store/generations/ledger';
import { markUnsure } from '@/lib/store/generations/marks';
import {
  checkpointRange,
  claimRange,
  loadProgress,
  releaseRange,
  renewRange,
  type Range,
} from '@/lib/store/generations/ranges';
import { clearRejections } from '@/lib/store/generations/rejections';
import { addRangeCounts, type Counts } from '@/lib/store/runs/progress';
import { offerRanges } from '@/lib/store/runs/queue';
import {
  lateWriteMs,
  ledgerScope,
  lostLease,
  openChannel,
  refreshAndCount,
  requeueLateWrites,
  type Channel,
} from '../deliver/channel';
import { sweepExtras } from '../deliver/compare';
import { readGroups } from '../deliver/read-groups';
import { rejectionScope, saveRejections, startsEmpty, stopError } from '../deliver/rejections';
import { sideBySide, type Job } from '../run/job';
import { describeLane, scopeOf, type Lane } from '../run/lane';
import type { Part } from './bind';

const OTHERS_POLL_MS = 100;
/** Generous, since a count that stays short throws the whole load away. */
const LAGS_TO_WAIT = 10;
/** A source that is slow is no reason to send tiny batches. */
const MIN_FLUSH_MS = 2000;

/** Returns when every range is done, whichever workers did them, and the engine holds what they wrote. */
export async function loadGeneration(job: Job, channel: Channel): Promise<void> {
  const { lane, generation, parts } = channel;
  await job.enter(lane, 'loading');
  await offerRanges(job.db);
  for (;;) {
    await loadFreeRanges(job, lane, generation, parts, false);
    if ((await loadProgress(job.db, generation.id)).open === 0) break;
    await pause(OTHERS_POLL_MS, job.brake.stopping);
  }
  await job.enter(lane, 'waiting');
  await checkCount(job, channel);
  await transition(job.db, job.run, generation.id, 'loading', 'loaded', {
    loadMs: Date.now() - generation.createdAt.getTime(),
  });
}

/** Loads ranges until none is free to take. `helping` is for a worker that does not hold the run. */
export async function loadFreeRanges(
  job: Job,
  lane: Lane,
  generation: Generation,
  parts: Part[],
  helping: boolean,
): Promise<void> {
  const claimant = { id: job.host.id, leaseMs: job.timings.leaseMs, sharedOnly: helping };
  let channel: Channel | undefined;
  const takeRanges = async (inner: Job): Promise<void> => {
    // All takers share one sender, which is what keeps to the destination's concurrency.
    channel ??= openChannel(inner, lane, generation, parts);
    for (;;) {
      await inner.throttle.ready(inner.brake.stopping);
      inner.brake.stopping.throwIfAborted();
      const range = await claimRange(job.db, generation.id, claimant);
      if (!range) return;
      await loadRange(inner, channel, range);
    }
  };
  // One more than may write at once, so that the next range is read while the engine works.
  const takers = job.pipeline.maxDocumentsPerSecond || !lane.engine.stores ? 1 : lane.settings.concurrency + 1;
  await sideBySide(job, takers, takeRanges);
}

/** Reads one range, writes it and checkpoints it. A range that fails is given back, to be done again from its start. */
async function loadRange(job: Job, channel: Channel, range: Range): Promise<void> {
  const { lane, generation } = channel;
  const { leaseMs } = job.timings;
  const part = channel.parts.find((candidate) => candidate.name === range.entry) as Part;
  const selection = { after: range.after ?? undefined, upTo: range.upTo ?? undefined };
  const progress = { written: 0, rejected: 0 };
  let counted: typeof progress = range;
  let sent: BuiltDocument[] = [];
  // A first attempt into an empty routed index says `isNew`, so that the writer looks for no copies on other shards.
  const isFirst = isRouted(part.feed.entry) && range.attempt === 1 && startsEmpty(lane, generation);

  // The run's counts move by the difference from this range's last checkpoint, so a second attempt counts nothing twice.
  function checkpoint(done: boolean, effort: Counts, rejections: Rejection[]): Promise<boolean> {
    const refused = new Set(idsOf(rejections));
    const confirmed = isKeyless(part.feed.entry) ? [] : sent.filter(({ id }) => !refused.has(id));
    const hashes = confirmed.map((document) => hashed(document, part.encoding));
    const [written, rejected] = [progress.written - counted.written, progress.rejected - counted.rejected];
    counted = { ...progress };
    return checkpointRange(job.db, range, { ...progress, done }, async (tx) => {
      if (range.attempt > 1) await clearRejections(tx, rejectionScope(lane, part), keysOf(sent));
      await recordLoaded(tx, ledgerScope(channel, part), hashes);
      await saveRejections(tx, channel, part, rejections);
      const counts = { read: written + rejected, written, rejected, ...effort };
      await addRangeCounts(tx, scopeOf(lane, part), counts);
    });
  }

  const renewal = setInterval(() => void renewRange(job.db, range, leaseMs).catch(() => undefined), leaseMs / 4);
  try {
    if (range.attempt > 1) await markUnsure(job.db, generation.id, lateWriteMs(job, lane));
    for await (const group of readGroups(job, part, selection, Math.max(lane.settings.flushIntervalMs, MIN_FLUSH_MS))) {
      sent = group.documents;
      const { rejected: refused, engineMs } = await channel.send(
        part.name,
        isFirst ? sent.map((one) => ({ ...one, isNew: true })) : sent,
      );
      const rejected = [...group.rejected, ...refused];
      progress.written += group.documents.length - refused.length;
      progress.rejected += rejected.length;
      const stop = stopError(job, part, rejected);
      const effort = { bytes: group.bytes, sourceMs: group.sourceMs, engineMs };
      if (!(await checkpoint(group.isLast && !stop, effort, rejected)))
        return await requeueLateWrites(job, lane, part.name, sent);
      if (stop) throw stop;
    }
  } catch (error) {
    if (lostLease(job, error)) await requeueLateWrites(job, lane, part.name, sent);
    clearInterval(renewal);
    await releaseRange(job.db, range);
    throw error;
  } finally {
    clearInterval(renewal);
  }
}

/** The engine must hold exactly what it has confirmed. */
async function checkCount(job: Job, channel: Channel): Promise<void> {
  const { lane, generation } = channel;
  const { written, retried } = await loadProgress(job.db, generation.id);
  const exclusive = startsEmpty(lane, generation);
  let held = await refreshAndCount(job, channel);
  if (held === undefined) return;
  // The node that counts may not have applied every write yet.
  const { lagMs = 0 } = lane.writer;
  for (const deadline = Date.now() + LAGS_TO_WAIT * lagMs; exclusive && held < written && Date.now() < deadline;) {
    await pause(OTHERS_POLL_MS, job.brake.stopping);
    held = (await refreshAndCount(job, channel))!;
  }
  const keyed = !generation.plan.entries.some(isKeyless);
  if (held > written && keyed && (generation.sweep || (exclusive && retried))) return sweepExtras(job, channel);
  if (!exclusive || held === written || (held > written && !channel.target.staging)) return;

  // Loading the same ranges again would not help, so the next attempt starts afresh.
  await transition(job.db, job.run, generation.id, 'loading', 'preparing');
  const message = `${describeLane(lane)} confirmed ${countOf(written, 'document')} but holds ${formatCount(held)}.`;
  throw new IndexloomError('count_mismatch', message, {
    remedy:
      'Check that ids are unique, that no ingest pipeline drops documents, and that nothing else writes to the index.',
  });
}
