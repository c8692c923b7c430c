import { at, difference, partition, sumBy, union, uniq } from 'es-toolkit';
import type { Operation } from '@/lib/destinations/writer';
import { firstIdOf, rowIdOf } from '@/lib/model/definition/passages';
import type { BuiltDocument, Key, Rejection } from '@/lib/model/documents/document';
import { IndexloomError } from '@/lib/model/errors';
import { idsOf, keysOf } from '@/lib/sources/document-id';
import { documentHash } from '@/lib/sources/hash';
import { beginWrites, findPassages, recordDeletes, recordWrites, type Recorded } from '@/lib/store/generations/ledger';
import { markRejectedAside } from '@/lib/store/generations/marks';
import { removeDelivered, type PendingKey } from '@/lib/store/generations/pending-keys';
import { clearRejections, rejectedAmong } from '@/lib/store/generations/rejections';
import { whileHeld } from '@/lib/store/runs/lifecycle';
import { addCounts, type Counts } from '@/lib/store/runs/progress';
import { idFollowsKey, type Part } from '../generation/bind';
import { standsBy } from '../generation/lifecycle';
import type { Job } from '../run/job';
import { scopeOf } from '../run/lane';
import { isShared, ledgerScope, lostLease, requeueLateWrites, type Channel } from './channel';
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
  for (const entry of uniq(batch.keys.map((key) => key.entry))) {
    const keys = batch.keys.filter((key) => key.entry === entry);
    const part = channel.parts.find(({ name }) => name === entry);
    if (part) await deliverPart(job, channel, part, { ...batch, keys });
    else await whileHeld(job.db, job.run, (tx) => removeDelivered(tx, channel.generation.id, keys, false));
  }
}

/** What has become of a batch so far. */
interface Tally {
  counts: Required<
    Pick<Counts, 'written' | 'deleted' | 'skipped' | 'mended' | 'read' | 'bytes' | 'sourceMs' | 'engineMs'>
  >;
  rejected: Rejection[];
  /** Every operation that may have reached the engine, and then those that it confirmed. */
  attempted: Recorded[];
  confirmed: Recorded[];
}

/** Makes the index agree with the source on these keys: what can be built is written, and the rest is deleted. */
async function deliverPart(job: Job, channel: Channel, part: Part, batch: Batch): Promise<void> {
  const { lane, generation } = channel;
  const keys = keysOf(batch.keys);
  const causes = new Map(batch.keys.map(({ key, cause }) => [key, cause]));
  const counts = { written: 0, deleted: 0, skipped: 0, mended: 0, read: 0, bytes: 0, sourceMs: 0, engineMs: 0 };
  const tally: Tally = { counts, rejected: [], attempted: [], confirmed: [] };
  // Whether this run's comparison has already counted the key as read.
  const isCounted = (key: Key): boolean =>
    job.run.mode === 'repair'
      ? !job.run.options.rejectedOnly
      : job.run.mode !== 'live' && causes.get(key) === 'comparison';

  /** Sends those of the operations that would change what the ledger says the engine has. */
  async function send(operations: Operation[]): Promise<void> {
    const writes = operations.map((operation): Recorded => ({
      id: operation.id,
      key: operation.key,
      hash: operation.body && documentHash(operation, part.encoding),
      cause: causes.get(operation.key) ?? 'change',
    }));
    // While a late write may land, the ledger is neither believed nor given new hashes.
    const belief = { hashes: !batch.repeat, absence: !isShared(lane) };
    const positions = await beginWrites(job.db, ledgerScope(channel, part), writes, belief);
    const [needed, sending] = [at(writes, positions), at(operations, positions)];
    tally.attempted.push(...needed);
    const { rejected, absent, engineMs } = await channel.send(part.name, sending);
    const refused = new Set(idsOf(rejected));
    const [written, deleted] = partition(
      needed.filter(({ id }) => !refused.has(id)),
      ({ hash }) => hash !== undefined,
    );
    tally.rejected.push(...rejected);
    tally.confirmed.push(...written, ...deleted);

    const skipped = difference(writes, needed).filter(({ hash }) => hash);
    const mends = (some: Recorded[]): number =>
      job.run.mode === 'live' ? some.filter(({ cause }) => cause === 'comparison').length : 0;
    counts.written += written.length;
    counts.deleted += deleted.length - absent;
    counts.skipped += skipped.filter(({ key }) => !isCounted(key)).length;
    counts.read += [...written, ...skipped].filter(({ key }) => !isCounted(key)).length;
    counts.mended += mends(written) + Math.max(0, mends(deleted) - absent);
    counts.bytes += sumBy(sending, ({ body }) => body?.length ?? 0);
    counts.engineMs += engineMs;
  }

  try {
    const found = new Map<Key, string>();
    const lastPassages: Pick<BuiltDocument, 'id' | 'key'>[] = [];
    for await (const group of readGroups(job, part, { keys })) {
      for (const { key, id } of [...group.documents, ...group.rejected]) found.set(key, id);
      for (const { key, id, next } of group.documents) if (next) lastPassages.push({ key, id });
      counts.sourceMs += group.sourceMs;
      if (batch.deletesOnly) continue;
      tally.rejected.push(...group.rejected);
      await send(group.documents);
    }
    const deletes = await deletesFor(job, channel, part, keys, found);
    await send(batch.deletesOnly ? deletes : [...deletes, ...(await passagesAfter(job, channel, part, lastPassages))]);

    const { rejected } = tally;
    const refusedKeys = keysOf(rejected);
    // The keys whose documents are now right, as they were asked for and as the build spells them.
    const right = difference(batch.deletesOnly ? keysOf(deletes) : union([...found.keys()], keys), refusedKeys);
    // A document counts as rejected once in a run, however often it is tried.
    const counted =
      rejected.length > 0
        ? await rejectedAmong(job.db, rejectionScope(lane, part), refusedKeys, job.run.id)
        : new Set();
    const fresh = refusedKeys.filter((key) => !counted.has(key));
    const read = counts.read + fresh.filter((key) => !isCounted(key)).length;
    // No search reaches a generation that stands by, so the run's counts and its list of rejections are not about it.
    const serves = !standsBy(generation);
    const error = serves ? stopError(job, part, rejected) : undefined;
    const done = new Set(right);
    const [delivered, blocked] = partition(batch.keys, ({ key }) => done.has(key) || (!error && !batch.deletesOnly));
    await whileHeld(job.db, job.run, async (tx) => {
      await removeDelivered(tx, generation.id, delivered, batch.repeat);
      // Deletes are among these, so that one statement locks all the rows, in order.
      if (!batch.repeat) await recordWrites(tx, ledgerScope(channel, part), tally.confirmed);
      const deleted = tally.confirmed.filter(({ hash }) => !hash).map(({ id }) => id);
      if (!batch.repeat) await recordDeletes(tx, generation.id, deleted);
      if (!serves) return rejected.length > 0 ? markRejectedAside(tx, generation.id) : undefined;
      await saveRejections(tx, channel, part, rejected);
      await clearRejections(tx, rejectionScope(lane, part), right, job.run.mode === 'live' ? generation.id : undefined);
      await addCounts(tx, scopeOf(lane, part), { ...counts, rejected: fresh.length, read });
    });
    if (error)
      throw new Blocked(
        error,
        blocked.map(({ position }) => position),
      );
  } catch (error) {
    if (lostLease(job, error)) await requeueLateWrites(job, lane, part.name, tally.attempted);
    throw error;
  }
}

/** Those of the keys that give no document now, with the ids that they had. */
export async function findDeletes(job: Job, channel: Channel, part: Part, keys: Key[]): Promise<Operation[]> {
  const found = new Map<Key, string>();
  for await (const { documents, rejected } of readGroups(job, part, { keys })) {
    for (const { key, id } of [...documents, ...rejected]) found.set(key, id);
  }
  return deletesFor(job, channel, part, keys, found);
}

async function deletesFor(
  job: Job,
  channel: Channel,
  part: Part,
  keys: Key[],
  found: Map<Key, string>,
): Promise<Operation[]> {
  const absent = keys.filter((key) => !found.has(key));
  if (absent.length === 0 || !idFollowsKey(part)) return [];
  // The source may give a row under another spelling of its key, as with citext, so no id that was built is deleted.
  const kept = new Set([...found.values()].map((id) => firstIdOf(part.feed.entry, id)));
  const ids = await part.feed.ids(part.encoding, absent);
  const gone = [...ids].filter(([, id]) => id && !kept.has(id)).map(([key, id]) => ({ key, id }));
  return [...gone, ...(await passagesAfter(job, channel, part, gone))];
}

/** The passages of the same rows that come after these, as far as the ledger knows. */
async function passagesAfter(
  job: Job,
  { generation }: Channel,
  { feed: { entry } }: Part,
  last: Operation[],
): Promise<Operation[]> {
  if (!entry.split || last.length === 0) return [];
  const numberOf = (id: string): number => Number(id.slice(id.lastIndexOf('_') + 1));
  const ends = new Map(last.map(({ key, id }) => [key, numberOf(id)]));
  const rows = last.map(({ key, id }) => ({ key, id: rowIdOf(entry, id) }));
  return (await findPassages(job.db, generation.id, rows)).filter(({ key, id }) => numberOf(id) > ends.get(key)!);
}
