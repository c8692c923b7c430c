import { chunk, intersectionBy, partition, pick, uniq } from 'es-toolkit';
import { hidesSentFields } from '@/lib/model/engines/comparable';
import { Interruption } from '@/lib/model/runs/interruption';
import { nextDuty, type Duty, type PatrolFacts } from '@/lib/model/runs/patrol';
import { idsOf, keysOf } from '@/lib/sources/document-id';
import { hashed } from '@/lib/sources/hash';
import { advanceDoubts, readDueDoubts } from '@/lib/store/generations/doubts';
import type { Generation } from '@/lib/store/generations/generations';
import { countLedger, recordFound, recordPresent, touchedAt } from '@/lib/store/generations/ledger';
import { readPatrolState, recordPass } from '@/lib/store/generations/marks';
import { pendingAmong } from '@/lib/store/generations/pending-keys';
import { rejectedAmong } from '@/lib/store/generations/rejections';
import { whileHeld } from '@/lib/store/runs/lifecycle';
import { awaitCapture, undeliveredBy } from '../deliver/beside-live';
import { isShared, ledgerScope, READ_BACK, rewrite, type Channel } from '../deliver/channel';
import { compare } from '../deliver/compare';
import { recheck, suspectsOf, type Suspect } from '../deliver/recheck';
import { rejectionScope } from '../deliver/rejections';
import type { Part } from '../generation/bind';
import { readAlteredFields, readIndexed } from '../run/call-engine';
import type { Job } from '../run/job';
import type { Lane } from '../run/lane';
import { COUNT_DIFFERS } from './look';
import { checkHashes, mendOf, pass, removeGone, withoutOnTheirWay, type Walk } from './pass';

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
  const isWhole = await readsBackWhole(job, channel);
  const listed = await countLedger(job.db, generation.id);
  // Where some fields cannot be read back, a ledger that is not believed cannot be checked, so every document is written
  // again. Not so when only the count differs, or live sync knows that the app's database has merely restarted.
  const wasOnlyRestarted = job.run.mode === 'live' && began.ledgerStamp !== null;
  const rewritesAll = !isWhole && !began.believed && began.passReason !== COUNT_DIFFERS && !wasOnlyRestarted;
  // `unseen` changed in the source; `damaged` are otherwise in the engine than the ledger said.
  let [documents, known, unseen, damaged, strangers] = [0, 0, 0, 0, 0];

  /** Ids that the index has and the source does not give. They go into the ledger, where `removeGone` finds them. */
  async function noteExtras(part: Part, extras: Suspect[]): Promise<void> {
    const ours = await touchedAt(job.db, generation.id, idsOf(extras));
    const unknown = extras.filter(({ id }) => !ours.has(id));
    if (isShared(lane)) return void (strangers += unknown.length);
    for (const some of chunk(unknown, READ_BACK)) {
      // One that has been deleted since the index was read is not extra.
      const present = await readIndexed(job, channel, some);
      const found = intersectionBy(some, present, ({ id }) => id).map(({ id, key = '' }) => ({
        id,
        key,
        cause: 'found' as const,
      }));
      await whileHeld(job.db, job.run, (tx) => recordPresent(tx, ledgerScope(channel, part), found));
    }
  }

  /** Documents that the source gives, and that the index lacks or has otherwise. */
  async function mend(part: Part, suspects: Required<Suspect>[], indexed: Set<string>): Promise<void> {
    const rejected = await rejectedAmong(job.db, rejectionScope(lane, part), keysOf(suspects));
    const [refused, buildable] = partition(suspects, ({ key }) => rejected.has(key));
    // The earlier version of a rejected document counts, and must go with its row.
    const staying = refused
      .filter(({ id }) => indexed.has(id))
      .map((one) => ({ ...one, cause: 'comparison' as const }));
    await whileHeld(job.db, job.run, (tx) => recordPresent(tx, ledgerScope(channel, part), staying));

    const still = await withoutOnTheirWay(job, generation.id, began.now, part, buildable);
    const isUnproven = walk.awaitChanges && damaged < PROVEN_FAULTS && still.length > 0;
    const wrong = isUnproven
      ? (await recheck(job, channel, part, still, undeliveredBy(job, generation))).findings
      : still;
    damaged += wrong.length;
    // Pending keys lose their hashes too, or delivery would skip them as unchanged.
    const pending = await pendingAmong(job.db, generation.id, part.name, keysOf(buildable));
    const again = [...(wrong as Required<Suspect>[]), ...buildable.filter(({ key }) => pending.has(key))];
    await rewrite(job, generation, part.name, again, mendOf(walk));
  }

  await compare(job, {
    ...{ lane, target, parts, contents: true },
    ...pick(walk, ['atOnce', 'onStep', 'onExpect']),
    async onRead(part, group, differing) {
      const hashes = [...group.documents, ...group.rejected].map((built) => hashed(built, part.encoding));
      const right = hashes.slice(0, group.documents.length).filter(({ id }) => !differing.has(id));
      const found = right.map((one) => ({ ...one, cause: 'found' as const }));
      if (!began.believed && isWhole)
        await whileHeld(job.db, job.run, (tx) => recordFound(tx, ledgerScope(channel, part), found, began.now));
      if (rewritesAll) await rewrite(job, generation, part.name, right, mendOf(walk));
      const checked = await checkHashes(job, walk, part, hashes);
      documents += hashes.length;
      known += checked.known;
      unseen += checked.found.filter(({ id }) => !isWhole || differing.has(id)).length;
    },
    async onMismatches(page) {
      const indexed = new Set(
        page.filter(({ indexedHash }) => indexedHash !== null).map(({ documentId }) => documentId),
      );
      const built = new Set(page.filter(({ key }) => key !== null).map(({ documentId }) => documentId));
      for (const [part, suspects] of await suspectsOf(parts, page)) {
        // A surplus passage is a fault of a row that is still there.
        const split = part.feed.entry.split && (await part.feed.existing(uniq(keysOf(suspects))));
        const [present, extras] = partition(suspects, ({ id, key = '' }) => built.has(id) || Boolean(split?.has(key)));
        if (present.length > 0) await mend(part, present as Required<Suspect>[], indexed);
        if (extras.length > 0) await noteExtras(part, extras);
      }
    },
  });
  const allKnown = known === listed.all && (await countLedger(job.db, generation.id)).all === known;
  damaged += await removeGone(job, walk, parts, { seen: documents, allKnown });

  const expected =
    began.unfollowed.length > 0 || job.run.mode !== 'live' || ![null, COUNT_DIFFERS].includes(began.passReason);
  return {
    strangers,
    comparison: {
      at: began.now.toISOString(),
      documents,
      differed: unseen + damaged,
      unexplained: damaged > 0 && !expected,
    },
  };
}

/** Reads back the documents of requests whose outcome was unknown, as each becomes due, and mends those that differ. */
export async function checkDoubts(job: Job, channel: Channel): Promise<void> {
  const { lane, generation, parts } = channel;
  for (;;) {
    const due = await readDueDoubts(job.db, lane, job.timings.doubtsMs, DOUBTS_AT_ONCE);
    if (due.length === 0) return;
    const isWhole = await readsBackWhole(job, channel);
    for (const part of parts) {
      const own = due.filter(({ entry }) => entry === part.name);
      if (own.length === 0) continue;
      const wrong = isWhole ? (await recheck(job, channel, part, own, undeliveredBy(job, generation))).findings : own;
      await rewrite(job, generation, part.name, wrong as Required<Suspect>[], {
        cause: isWhole ? 'comparison' : 'burst',
      });
    }
    await whileHeld(job.db, job.run, (tx) => advanceDoubts(tx, lane, job.timings.doubtsMs, idsOf(due)));
  }
}

async function readsBackWhole(job: Job, channel: Channel): Promise<boolean> {
  return !hidesSentFields(channel.generation.plan, await readAlteredFields(job, channel));
}

/** A destination that keeps nothing is never read back, so there a pass stands in for that. */
export function dutyOf({ engine }: Lane, state: PatrolFacts, every: Parameters<typeof nextDuty>[1]): Duty | undefined {
  return nextDuty(engine.stores ? state : { ...state, sinceReadBackMs: state.sincePassMs }, every);
}

/** Does a duty, and records it. */
export async function walkFor(job: Job, { walk: kind, entries }: Duty, walk: Walk): Promise<void> {
  const { lane, parts } = walk.channel;
  if (kind === 'read-back' && lane.engine.stores)
    return recordPass(job.db, job.run, walk.began, await readBack(job, walk));
  const chosen = parts.filter(({ name }) => entries?.includes(name) ?? true);
  await pass(job, walk, chosen);
  await recordPass(job.db, job.run, walk.began);
}

/** A whole pass, or a read-back if the ledger is not believed. */
export function wholeWalk({ believed }: PatrolFacts): Duty {
  return { walk: believed ? 'pass' : 'read-back', urgent: true };
}

/** Makes a whole walk at full speed. What it finds is left pending. */
export async function walkAtOnce(job: Job, channel: Channel): Promise<void> {
  const began = await readPatrolState(job.db, channel.generation.id);
  if (!began) throw new Interruption('restart');
  const awaitChanges = job.run.mode === 'live' ? () => awaitCapture(job) : undefined;
  const walk = { channel, began, atOnce: 2, awaitChanges, onStep: async () => undefined };
  await walkFor(job, wholeWalk(began), walk);
}
