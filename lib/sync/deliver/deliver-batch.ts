import { differenceBy, partition, union, uniq } from 'es-toolkit';
import type { Operation } from '@/lib/destinations/writer';
import type { Key, Rejection } from '@/lib/model/documents/document';
import { IndexloomError } from '@/lib/model/errors';
import { removeDelivered, type PendingKey } from '@/lib/store/generations/pending-keys';
import { clearRejections, rejectedAmong } from '@/lib/store/generations/rejections';
import { whileHeld } from '@/lib/store/runs/lifecycle';
import { addCounts, type Counts } from '@/lib/store/runs/progress';
import { idFollowsKey, type Part } from '../generation/bind';
import type { Job } from '../run/job';
import { scopeOf } from '../run/lane';
import { lostLease, requeueLateWrites, type Channel } from './channel';
import { readGroups } from './read-groups';
import { rejectionScope, saveRejections, stopError } from './rejections';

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
      await whileHeld(job.db, job.run, (tx) => removeDelivered(tx, generation.id, pending, false));
      continue;
    }
    try {
      const { counts, rejected, right } = await (batch.deletesOnly ? deleteKeys : writeKeys)(job, channel, part, keys);
      const refusedKeys = rejected.map(({ key }) => key);
      // A document counts as rejected once in a run, however often it is tried.
      const counted =
        rejected.length > 0
          ? await rejectedAmong(job.db, rejectionScope(lane, part), refusedKeys, job.run.id)
          : new Set();
      const error = stopError(job, part, rejected);
      const done = new Set(right);
      const [delivered, blocked] = partition(pending, (one) => done.has(one.key) || (!error && !batch.deletesOnly));
      const refused = rejected.length - counted.size;
      // A repair has read its documents already, in comparing them.
      const read = job.run.mode === 'repair' && !job.run.options.rejectedOnly ? 0 : counts.written + refused;
      await whileHeld(job.db, job.run, async (tx) => {
        await removeDelivered(tx, generation.id, delivered, batch.repeat);
        await saveRejections(tx, channel, part, rejected);
        await clearRejections(
          tx,
          rejectionScope(lane, part),
          right,
          job.run.mode === 'live' ? generation.id : undefined,
        );
        await addCounts(tx, scopeOf(lane, part), { ...counts, rejected: refused, read });
      });
      if (error)
        throw new Blocked(
          error,
          blocked.map((one) => one.position),
        );
    } catch (error) {
      if (lostLease(job, error)) await requeueLateWrites(job, lane, entry, keys);
      throw error;
    }
  }
}

interface Written {
  counts: Required<Pick<Counts, 'written' | 'deleted' | 'bytes' | 'sourceMs' | 'engineMs'>>;
  rejected: Rejection[];
  /** The keys whose documents are now right, as they were asked for and as the build spells them. */
  right: Key[];
}

/** Makes the index agree with the source on these keys: what can be built is written, and the rest is deleted. */
async function writeKeys(job: Job, channel: Channel, part: Part, keys: Key[]): Promise<Written> {
  const counts = { written: 0, deleted: 0, bytes: 0, sourceMs: 0, engineMs: 0 };
  const rejected: Rejection[] = [];
  const found = new Map<Key, string>();

  for await (const group of readGroups(job, part, { keys })) {
    for (const { key, id } of [...group.documents, ...group.rejected]) found.set(key, id);
    const result = await channel.send(group.documents);
    rejected.push(...group.rejected, ...result.rejected);
    counts.written += group.documents.length - result.rejected.length;
    counts.bytes += group.bytes;
    counts.sourceMs += group.sourceMs;
    counts.engineMs += result.engineMs;
  }

  const deletes = await deletesFor(part, keys, found);
  const result = await channel.send(deletes);
  rejected.push(...result.rejected);
  counts.deleted = deletes.length - result.rejected.length - result.absent;
  counts.engineMs += result.engineMs;

  const refused = new Set(rejected.map((rejection) => rejection.key));
  return { counts, rejected, right: union([...found.keys()], keys).filter((key) => !refused.has(key)) };
}

/** Like `writeKeys`, but the keys that have a document are left as they are. */
async function deleteKeys(job: Job, channel: Channel, part: Part, keys: Key[]): Promise<Written> {
  const deletes = await findDeletes(job, part, keys);
  const { rejected, absent, engineMs } = await channel.send(deletes);
  const right = differenceBy(deletes, rejected, ({ key }) => key).map(({ key }) => key);
  return {
    counts: { written: 0, deleted: right.length - absent, bytes: 0, sourceMs: 0, engineMs },
    rejected: [],
    right,
  };
}

/** Those of the keys that give no document now, with the ids that they had. */
export async function findDeletes(job: Job, part: Part, keys: Key[]): Promise<Operation[]> {
  const found = new Map<Key, string>();
  for await (const { documents, rejected } of readGroups(job, part, { keys })) {
    for (const { key, id } of [...documents, ...rejected]) found.set(key, id);
  }
  return deletesFor(part, keys, found);
}

async function deletesFor(part: Part, keys: Key[], found: Map<Key, string>): Promise<Operation[]> {
  const absent = keys.filter((key) => !found.has(key));
  if (absent.length === 0 || !idFollowsKey(part)) return [];
  // A key can be spelt in two ways, and a row can answer to a key that is not its own: only ids decide.
  const kept = new Set(found.values());
  const ids = await part.feed.ids(part.encoding, absent);
  return [...ids].filter(([, id]) => id && !kept.has(id)).map(([key, id]) => ({ key, id }));
}
