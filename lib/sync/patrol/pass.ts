// A pass has the source give the hash of every document, and makes pending what the ledger has otherwise. It needs no
// log, no cursor and no read of the engine, so it is right for any view, function or clock.
import { hash } from 'node:crypto';
import { difference, differenceBy, groupBy, partition, uniq } from 'es-toolkit';
import { firstIdOf } from '@/lib/model/definition/passages';
import type { Key } from '@/lib/model/documents/document';
import { idsOf, keysOf } from '@/lib/sources/document-id';
import type { Hashed } from '@/lib/sources/feed';
import { isGeneration } from '@/lib/store/generations/generations';
import {
  compareWithLedger,
  countLedger,
  forgetFoundExtras,
  readLedger,
  touchedAt,
} from '@/lib/store/generations/ledger';
import { readPatrolState, type PatrolState } from '@/lib/store/generations/marks';
import { addPending, pendingAmong } from '@/lib/store/generations/pending-keys';
import { findRejected, hasRejections, noteRejectedHashes, readRejectedKeys } from '@/lib/store/generations/rejections';
import { whileHeld } from '@/lib/store/runs/lifecycle';
import { addCounts } from '@/lib/store/runs/progress';
import { deleteStrays, isShared, type Channel } from '../deliver/channel';
import { cutParts } from '../deliver/read-groups';
import { rejectionScope } from '../deliver/rejections';
import type { Part } from '../generation/bind';
import { guardRemoval } from '../generation/gates';
import { standsBy } from '../generation/lifecycle';
import { eachInTurn, type Job } from '../run/job';
import { scopeOf } from '../run/lane';

const KEYS_AT_ONCE = 5000;
/** Up to this many keys of deleted rows wait in memory for the guard. More are looked for again. */
const KEPT_LOSSES = 50_000;

/** One pass or read-back of a generation. */
export interface Walk {
  channel: Channel;
  /** The generation as the walk began. */
  began: PatrolState;
  /** How many ranges are read side by side. */
  atOnce: number;
  /** Under live sync: returns once the changes so far are pending, so that none is taken for a fault. */
  awaitChanges?(): Promise<void>;
  /** After each query, with the share of the work that is done. It may wait, to keep to a budget. */
  onStep(share: number, ranges: number): Promise<void>;
  onExpect?(part: Part, documents: number): Promise<void>;
  onCompared?(part: Part, documents: number): Promise<void>;
}

export async function pass(job: Job, walk: Walk, parts = walk.channel.parts): Promise<void> {
  const listed = await countListed(job, walk, parts);
  const cuts = await cutParts(job, parts);
  for (const { part, expected } of cuts) await walk.onExpect?.(part, expected);
  const steps = cuts.flatMap(({ part, ranges }) => ranges.map((range) => ({ part, range })));

  let [done, seen, known] = [0, 0, 0];
  await eachInTurn(job, steps, walk.atOnce, async (inner, { part, range }) => {
    await job.throttle.ready(inner.brake.stopping);
    let hashes: Hashed[] = [];
    const check = async (): Promise<void> => {
      const some = hashes;
      hashes = [];
      seen += some.length;
      job.throttle.spend(some.length);
      const found = await checkHashes(inner, walk, part, some);
      known += found.known;
    };
    for await (const some of part.feed.hashes(part.encoding, range, inner.brake.aborted)) {
      if (hashes.push(...some) >= KEYS_AT_ONCE) await check();
    }
    await check();
    await walk.onStep(++done / steps.length, steps.length);
  });
  await removeGone(job, walk, parts, { seen, allKnown: known === listed });
}

/** How many documents of these parts the ledger has. */
async function countListed(job: Job, { channel }: Walk, parts: Part[]): Promise<number> {
  const entries = parts.map(({ name }) => name);
  return (await countLedger(job.db, channel.generation.id, entries)).all;
}

/**
 * Makes pending those that the ledger has otherwise. Gives the ones that were not on their way already, and how many
 * of the documents the ledger knew before the walk.
 */
export async function checkHashes(
  job: Job,
  walk: Walk,
  part: Part,
  hashes: Hashed[],
): Promise<{ found: Hashed[]; known: number }> {
  if (hashes.length === 0) return { found: [], known: 0 };
  const { lane, generation } = walk.channel;
  const { differing, known } = await compareWithLedger(job.db, generation.id, hashes, walk.began.now);
  await walk.onCompared?.(part, hashes.length);
  const scope = rejectionScope(lane, part);
  // A rejected document never equals the ledger, so it is tried again only when it has changed.
  const rejected =
    !standsBy(generation) && (await hasRejections(job.db, scope))
      ? await findRejected(job.db, scope, byRow(hashes))
      : [];
  const retried = rejected.filter(({ changed }) => changed);
  const stale = differenceBy(differing, rejected, ({ key }) => key);

  if (stale.length > 0) await walk.awaitChanges?.();
  const found = await withoutOnTheirWay(job, generation.id, walk.began.now, part, stale);
  await addPending(job.db, isGeneration(generation.id), part.name, keysOf([...stale, ...retried]), mendOf(walk));
  if (retried.length > 0) await whileHeld(job.db, job.run, (tx) => noteRejectedHashes(tx, retried));
  return { found, known };
}

/** One hash for all the passages of a row. */
function byRow(hashes: Hashed[]): Hashed[] {
  return Object.values(groupBy(hashes, ({ key }) => key)).map((all) =>
    all.length === 1 ? all[0]! : { ...all[0]!, hash: hash('md5', all.map((one) => one.hash).join()) },
  );
}

/** Leaves out the documents that are pending for the generation, or that have been sent since that moment. */
export async function withoutOnTheirWay<Document extends { id: string; key: Key }>(
  job: Job,
  id: number,
  since: Date,
  part: Part,
  documents: Document[],
): Promise<Document[]> {
  if (documents.length === 0) return [];
  // In this order, since a key is touched in the ledger before it stops being pending.
  const pending = await pendingAmong(job.db, id, part.name, keysOf(documents));
  const touched = await touchedAt(job.db, id, idsOf(documents));
  return documents.filter(
    (document) => !pending.has(document.key) && (touched.get(document.id) ?? 0) < since.getTime(),
  );
}

export function mendOf({ began }: Walk): { cause: 'comparison'; changedAt?: Date } {
  return { cause: 'comparison', changedAt: began.staleSince ?? undefined };
}

interface Gone {
  part: Part;
  keys: Key[];
  /** Ids that no key gives. */
  strays: string[];
}

/**
 * Deletes, under the guard, the documents in the ledger whose rows are gone. `seen` is how many documents the source
 * has just given, and `allKnown` that they account for the whole ledger. Gives how many were gone.
 */
export async function removeGone(
  job: Job,
  walk: Walk,
  parts: Part[],
  { seen = 0, allKnown = false } = {},
): Promise<number> {
  const { channel } = walk;
  const { lane, generation } = channel;
  // A rejected row is not in the ledger, and its rejection must go with it.
  for (const part of parts) {
    for await (const keys of readRejectedKeys(job.db, rejectionScope(lane, part), KEYS_AT_ONCE)) {
      const [existing, ids] = [await part.feed.existing(keys), await part.feed.ids(part.encoding, keys)];
      const listed = await touchedAt(job.db, generation.id, [...ids.values()]);
      const gone = keys.filter((key) => !existing.has(key) && !listed.has(ids.get(key) ?? ''));
      await addPending(job.db, isGeneration(generation.id), part.name, gone, mendOf(walk));
    }
  }
  if (allKnown) return 0;
  // Extra documents that a read-back found before the index became shared may belong to others.
  if (isShared(lane)) await whileHeld(job.db, job.run, (tx) => forgetFoundExtras(tx, generation.id));

  const kept: Gone[] = [];
  let lost = 0;
  for await (const gone of findGone(job, walk, parts)) {
    lost += gone.keys.length + gone.strays.length;
    if (lost <= KEPT_LOSSES) kept.push(gone);
  }
  if (lost === 0) return 0;
  const before = (await countLedger(job.db, generation.id)).all;
  const others = before - (await countListed(job, walk, parts));
  const serving = await readPatrolState(job.db, generation.id);
  await guardRemoval(job, lane, { before, after: Math.max(before - lost, others + seen), serving, remapped: false });

  for await (const { part, keys, strays } of lost <= KEPT_LOSSES ? kept : findGone(job, walk, parts)) {
    await addPending(job.db, isGeneration(generation.id), part.name, keys, mendOf(walk));
    const deleted = await deleteStrays(job, channel, strays);
    if (deleted > 0)
      await addCounts(job.db, scopeOf(lane, part), { deleted, mended: job.run.mode === 'live' ? deleted : 0 });
  }
  return lost;
}

async function* findGone(job: Job, walk: Walk, parts: Part[]): AsyncIterable<Gone> {
  const { generation } = walk.channel;
  for await (const page of readLedger(job.db, generation.id, KEYS_AT_ONCE)) {
    for (const part of parts) {
      job.brake.stopping.throwIfAborted();
      const own = page.filter(({ entry }) => entry === part.name);
      const asked = uniq(keysOf(own).filter(Boolean));
      const existing = await part.feed.existing(asked);
      const respelt = difference([...existing], asked);
      let gone = own.filter(({ key }) => !existing.has(key));
      if (gone.length > 0 && walk.awaitChanges) {
        // Deletes that the log shows are no loss. They are pending by now, or else have left the ledger.
        await walk.awaitChanges();
        const pending = await pendingAmong(job.db, generation.id, part.name, keysOf(gone));
        const listed = await touchedAt(job.db, generation.id, idsOf(gone));
        gone = gone.filter(({ id, key }) => !pending.has(key) && listed.has(id));
      }
      if (gone.length === 0) continue;
      // After a key's type has changed, an old key may give another id, or its row may live on under another spelling.
      const ids = await part.feed.ids(part.encoding, [...keysOf(gone).filter(Boolean), ...respelt]);
      const alive = new Set(respelt.map((key) => ids.get(key)));
      const [keyed, strays] = partition(
        gone.filter(({ id }) => !alive.has(firstIdOf(part.feed.entry, id))),
        ({ id, key }) => ids.get(key) === firstIdOf(part.feed.entry, id),
      );
      yield { part, keys: keysOf(keyed), strays: idsOf(strays) };
    }
    await walk.onStep(1, 0);
  }
}
