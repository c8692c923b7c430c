import { partition, uniq } from 'es-toolkit';
import { IndexloomError } from '@/lib/model/errors';
import { settlePending, type PendingKey } from '@/lib/store/pending-keys';
import { clearRejections, rejectedAmong } from '@/lib/store/rejection-log';
import { addCounts } from '@/lib/store/run-progress';
import { confess, type Channel } from '../channel';
import { Interruption } from '../interruption';
import { whileHeld, type Job } from '../job';
import { listRejections, rejectionScope, stopError } from '../rejections';
import { deleteKeys, writeKeys } from './write-keys';

export interface Batch {
  keys: PendingKey[];
  repeat: boolean;
  /** Keys that still have a document stay pending. */
  deletesOnly?: boolean;
}

/** Rejected keys under `onError: stop`. They stay pending. */
export class Blocked extends IndexloomError {
  constructor(
    { report }: IndexloomError,
    readonly positions: number[],
  ) {
    super(report.code, report.message, report);
  }
}

/** Keys leave the pending set only after the engine has confirmed them, and only by the run's holder. */
export async function deliverBatch(job: Job, channel: Channel, batch: Batch): Promise<void> {
  const { lane, generation } = channel;
  for (const entry of uniq(batch.keys.map((key) => key.entry))) {
    const pending = batch.keys.filter((key) => key.entry === entry);
    const part = channel.parts.find((candidate) => candidate.name === entry);
    const keys = pending.map((one) => one.key);
    if (!part) {
      await settlePending(job.db, generation.id, pending, false);
      continue;
    }
    try {
      const { counts, rejected, settled } = await (batch.deletesOnly ? deleteKeys : writeKeys)(
        job,
        channel,
        part,
        keys,
      );
      const refusedKeys = rejected.map(({ key }) => key);
      // A document counts as rejected once in a run, however often it is tried.
      const counted =
        rejected.length > 0
          ? await rejectedAmong(job.db, rejectionScope(lane, part), refusedKeys, job.run.id)
          : new Set();
      await listRejections(job, channel, part, rejected);
      const error = stopError(job, part, rejected);
      const done = new Set(settled);
      const [delivered, blocked] = partition(pending, (one) => done.has(one.key) || (!error && !batch.deletesOnly));
      const refused = rejected.length - counted.size;
      // A repair has read its documents already, in comparing them.
      const read = job.run.mode === 'repair' && !job.run.options.rejectedOnly ? 0 : counts.written + refused;
      await whileHeld(job, async (tx) => {
        await settlePending(tx, generation.id, delivered, batch.repeat);
        await clearRejections(
          tx,
          rejectionScope(lane, part),
          settled,
          job.run.mode === 'live' ? generation.id : undefined,
        );
        await addCounts(tx, { ...lane, entries: [entry] }, { ...counts, rejected: refused, read });
      });
      if (error)
        throw new Blocked(
          error,
          blocked.map((one) => one.position),
        );
    } catch (error) {
      if (Interruption.is(error, 'lost') || Interruption.is(job.brake.aborted.reason, 'lost'))
        await confess(job, lane, entry, keys);
      throw error;
    }
  }
}
