import { pause } from '@/lib/destinations/with-retries';
import type { Key } from '@/lib/model/documents/document';
import { Interruption } from '@/lib/model/runs/interruption';
import { markUnsure, type Generation } from '@/lib/store/generations/generations';
import {
  checkpointRange,
  claimRange,
  loadProgress,
  releaseRange,
  renewRange,
  type Range,
} from '@/lib/store/generations/ranges';
import { clearRejections } from '@/lib/store/generations/rejections';
import { addCounts, type Counts } from '@/lib/store/runs/progress';
import { offerRanges } from '@/lib/store/runs/queue';
import { confess, lateWriteMs, openChannel, type Channel } from '../deliver/channel';
import { readGroups } from '../deliver/read-groups';
import { listRejections, rejectionScope, stopError } from '../deliver/rejections';
import { together, type Job } from '../run/job';
import type { Lane } from '../run/lane';
import type { Part } from './bind';

const OTHERS_POLL_MS = 100;

/** Loads ranges until none is free to take. `helping` is for a worker that does not hold the run. */
export async function loadFreeRanges(
  job: Job,
  lane: Lane,
  generation: Generation,
  parts: Part[],
  helping: boolean,
): Promise<void> {
  const claimant = { id: job.host.id, leaseMs: job.host.leaseMs, sharedOnly: helping };
  let channel: ReturnType<typeof openChannel> | undefined;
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
  await together(
    job,
    Array.from({ length: takers }, () => takeRanges),
  );
}

/** Returns when every range is done, whichever workers did them. */
export async function loadAllRanges(job: Job, lane: Lane, generation: Generation, parts: Part[]): Promise<void> {
  await offerRanges(job.db);
  for (;;) {
    await loadFreeRanges(job, lane, generation, parts, false);
    if ((await loadProgress(job.db, generation.id)).open === 0) return;
    await pause(OTHERS_POLL_MS, job.brake.stopping);
  }
}

/** A source that is slow is no reason to send tiny batches. */
const MIN_FLUSH_MS = 2000;

/** Reads one range, writes it and checkpoints it. A range that fails is given back, to be done again from its start. */
export async function loadRange(job: Job, channel: Channel, range: Range): Promise<void> {
  const { lane, generation } = channel;
  const { leaseMs } = job.host;
  const part = channel.parts.find((candidate) => candidate.name === range.entry) as Part;
  const selection = { after: range.after ?? undefined, upTo: range.upTo ?? undefined };
  const progress = { written: 0, rejected: 0 };
  let counted: typeof progress = range;
  let sent: Key[] = [];

  // The run's counts move by the difference from this range's last checkpoint, so a second attempt counts nothing twice.
  async function checkpoint(done: boolean, effort: Counts = {}): Promise<boolean> {
    const [written, rejected] = [progress.written - counted.written, progress.rejected - counted.rejected];
    counted = { ...progress };
    return job.db.transaction(async (tx) => {
      if (!(await checkpointRange(tx, range, { ...progress, done }))) return false;
      await addCounts(
        tx,
        { ...lane, entries: [part.name] },
        { read: written + rejected, written, rejected, ...effort },
      );
      return true;
    });
  }

  const renewal = setInterval(() => void renewRange(job.db, range, leaseMs).catch(() => undefined), leaseMs / 4);
  try {
    if (range.attempt > 1) await markUnsure(job.db, generation.id, lateWriteMs(lane));
    for await (const group of readGroups(job, part, selection, Math.max(lane.settings.flushIntervalMs, MIN_FLUSH_MS))) {
      sent = group.documents.map((document) => document.key);
      if (range.attempt > 1) await clearRejections(job.db, rejectionScope(lane, part), sent);
      const { rejected: refused, engineMs } = await channel.send(group.documents);
      const rejected = [...group.rejected, ...refused];
      await listRejections(job, channel, part, rejected);
      progress.written += group.documents.length - refused.length;
      progress.rejected += rejected.length;
      if (!(await checkpoint(false, { bytes: group.bytes, sourceMs: group.sourceMs, engineMs }))) {
        return await confess(job, lane, part.name, sent);
      }
      const stop = stopError(job, part, rejected);
      if (stop) throw stop;
    }
    await checkpoint(true);
  } catch (error) {
    if (Interruption.is(error, 'lost') || Interruption.is(job.brake.aborted.reason, 'lost'))
      await confess(job, lane, part.name, sent);
    clearInterval(renewal);
    await releaseRange(job.db, range);
    throw error;
  } finally {
    clearInterval(renewal);
  }
}
