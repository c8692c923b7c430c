import { chunk, intersectionBy, partition, pick } from 'es-toolkit';
import type { Duty } from '@/lib/model/runs/patrol';
import { hashed } from '@/lib/sources/hash';
import { advanceDoubts, readDueDoubts } from '@/lib/store/generations/doubts';
import { recordPass, type Generation } from '@/lib/store/generations/generations';
import { countLedger, recordFound, recordWrites, touchedAt } from '@/lib/store/generations/ledger';
import { rejectedAmong } from '@/lib/store/generations/rejections';
import { undeliveredBy } from '../deliver/beside-live';
import { isShared, ledgerScope, READ_BACK, rewrite, type Channel } from '../deliver/channel';
import { compare } from '../deliver/compare';
import { recheck, suspectsOf, type Suspect } from '../deliver/recheck';
import { rejectionScope } from '../deliver/rejections';
import type { Part } from '../generation/bind';
import { callEngine, inspectIndex } from '../run/call-engine';
import type { Job } from '../run/job';
import { COUNT_DIFFERS } from './look';
import { checkHashes, mendOf, pass, removeGone, type Walk } from './pass';

/** Once this many suspects have each proved wrong on a second look, the rest are taken to be wrong too. */
const PROVEN_FAULTS = 250;
const DOUBTS_AT_ONCE = 500;

/**
 * Compares the engine itself with the source, and makes pending whatever differs, whatever the ledger says. It includes
 * a pass. A ledger that is not believed is filled in on the way, from the documents that prove right.
 */
export async function readBack(job: Job, walk: Walk): Promise<Pick<Generation, 'comparison' | 'strangers'>> {
  const { channel, began } = walk;
  const { lane, generation, target, parts } = channel;
  const contents = await readsBackAsSent(job, channel);
  const listed = await countLedger(job.db, generation.id);
  let [documents, known, differed, proven, strangers] = [0, 0, 0, 0, 0];

  /** Ids that the index has and the source does not give. They go into the ledger, where `removeGone` finds them. */
  async function noteExtras(part: Part, extras: Suspect[]): Promise<void> {
    const ours = await touchedAt(
      job.db,
      generation.id,
      extras.map(({ id }) => id),
    );
    const unknown = extras.filter(({ id }) => !ours.has(id));
    if (isShared(lane)) return void (strangers += unknown.length);
    for (const some of chunk(unknown, READ_BACK)) {
      // One that has been deleted since the index was read is not extra.
      const present = await callEngine(job, lane, () =>
        lane.writer.get(
          target,
          some.map(({ id }) => id),
        ),
      );
      const found = intersectionBy(some, present, ({ id }) => id).map(({ id, key = '' }) => ({
        id,
        key,
        cause: 'found' as const,
      }));
      await recordWrites(job.db, ledgerScope(channel, part), found);
    }
  }

  /** Documents that the source gives, and that the index lacks or has otherwise. */
  async function mend(part: Part, suspects: Required<Suspect>[]): Promise<void> {
    const keys = suspects.map(({ key }) => key);
    const touched = await touchedAt(
      job.db,
      generation.id,
      suspects.map(({ id }) => id),
    );
    const rejected = await rejectedAmong(job.db, rejectionScope(lane, part), keys);
    // What has been sent since the walk began was newer than what the walk read.
    let wrong: Suspect[] = suspects.filter(
      ({ id, key }) => !rejected.has(key) && !(touched.get(id)! >= began.now.getTime()),
    );
    if (walk.awaitChanges && proven < PROVEN_FAULTS && wrong.length > 0) {
      wrong = (await recheck(job, channel, part, wrong, undeliveredBy(job, generation))).findings;
      proven += wrong.length;
    }
    differed += wrong.length;
    await rewrite(job, generation, part.name, wrong as Required<Suspect>[], mendOf(walk));
  }

  await compare(job, {
    ...{ lane, target, parts, contents },
    ...pick(walk, ['atOnce', 'onStep', 'onExpect']),
    async onRead(part, group, differing) {
      const [right, wrong] = partition(
        group.documents.map((built) => hashed(built, part.encoding)),
        ({ id }) => !differing.has(id),
      );
      const found = right.map((one) => ({ ...one, cause: 'found' as const }));
      if (!began.believed && contents) await recordFound(job.db, ledgerScope(channel, part), found, began.now);
      documents += group.documents.length + group.rejected.length;
      await walk.onCompared?.(part, wrong.length);
      const inLedger = await checkHashes(job, walk, part, [
        ...right,
        ...group.rejected.map((built) => hashed(built, part.encoding)),
      ]);
      known += inLedger;
    },
    async onMismatches(page) {
      const built = new Set(page.filter(({ key }) => key !== null).map(({ documentId }) => documentId));
      for (const [part, suspects] of await suspectsOf(parts, page)) {
        const [present, extras] = partition(suspects, ({ id }) => built.has(id));
        if (present.length > 0) await mend(part, present as Required<Suspect>[]);
        if (extras.length > 0) await noteExtras(part, extras);
      }
    },
  });
  const allKnown = known === listed.all && (await countLedger(job.db, generation.id)).all === known;
  differed += await removeGone(job, walk, parts, { seen: documents, allKnown });

  const expected =
    began.unfollowed.length > 0 || job.run.mode !== 'live' || ![null, COUNT_DIFFERS].includes(began.passReason);
  return {
    strangers,
    comparison: { at: began.now.toISOString(), documents, differed, unexplained: differed > 0 && !expected },
  };
}

/** Reads back the documents of requests whose outcome was unknown, as each becomes due, and mends those that differ. */
export async function checkDoubts(job: Job, channel: Channel): Promise<void> {
  const { lane, generation, parts } = channel;
  for (;;) {
    const due = await readDueDoubts(job.db, lane, job.timings.doubtsMs, DOUBTS_AT_ONCE);
    if (due.length === 0) return;
    const contents = await readsBackAsSent(job, channel);
    for (const part of parts) {
      const own = due.filter(({ entry }) => entry === part.name);
      if (own.length === 0) continue;
      const wrong = contents ? (await recheck(job, channel, part, own, undeliveredBy(job, generation))).findings : own;
      await rewrite(job, generation, part.name, wrong as Required<Suspect>[], {
        cause: contents ? 'comparison' : 'burst',
      });
    }
    await advanceDoubts(
      job.db,
      lane,
      job.timings.doubtsMs,
      due.map(({ id }) => id),
    );
  }
}

async function readsBackAsSent(job: Job, { lane, generation }: Channel): Promise<boolean> {
  return !lane.engine.altersDocuments?.(generation.plan, (await inspectIndex(job, lane))?.mapping ?? {});
}

/** Does a duty, and records it. A destination that keeps nothing has only its ledger to go by. */
export async function walkFor(job: Job, { walk: kind, entries }: Duty, walk: Walk): Promise<void> {
  const { lane, parts } = walk.channel;
  if (kind === 'read-back' && lane.engine.stores)
    return recordPass(job.db, job.run, walk.began, await readBack(job, walk));
  await pass(
    job,
    walk,
    parts.filter(({ name }) => entries?.includes(name) ?? true),
  );
  await recordPass(job.db, job.run, walk.began);
}
