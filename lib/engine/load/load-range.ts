import type { Key } from '@/lib/model/document';
import { markUnsure } from '@/lib/store/generations';
import { checkpointRange, releaseRange, renewRange, type Range } from '@/lib/store/ranges';
import { clearRejections } from '@/lib/store/rejection-log';
import { addCounts, type Counts } from '@/lib/store/run-progress';
import { confess, lateWriteMs, type Channel } from '../channel';
import { Interruption } from '../interruption';
import type { Job } from '../job';
import type { Part } from '../plan-index';
import { readGroups } from '../read-groups';
import { listRejections, rejectionScope, stopError } from '../rejections';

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
