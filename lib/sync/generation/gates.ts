import { chunk, sumBy } from 'es-toolkit';
import type { ExistingIndex } from '@/lib/model/engines/definition';
import { loadRefusal } from '@/lib/model/engines/load-refusal';
import { IndexloomError } from '@/lib/model/errors';
import { countOf, formatCount } from '@/lib/model/format';
import { holdsBack } from '@/lib/model/runs/removal-guard';
import { sameSource } from '@/lib/sources/feed';
import { isGeneration, type Generation } from '@/lib/store/generations/generations';
import { claimIndex } from '@/lib/store/generations/index-owners';
import { readBacklog, readPending } from '@/lib/store/generations/pending-keys';
import { READ_BACK, type Channel } from '../deliver/channel';
import { findDeletes } from '../deliver/deliver-batch';
import { cutParts } from '../deliver/read-groups';
import { callEngine, inspectIndex } from '../run/call-engine';
import type { Job } from '../run/job';
import { describeLane, type Lane } from '../run/lane';

// What must hold before an index is filled, replaced or made to lose documents.

/** Refuses a load that ownership or the destination's modes forbid. */
export async function assertMayLoad(
  job: Job,
  lane: Lane,
  existing: ExistingIndex | undefined,
  refill = false,
): Promise<void> {
  if (!lane.engine.stores) return;
  const { written } = await claimIndex(job.db, lane);
  const refusal = loadRefusal(lane.target.destination, { label: describeLane(lane), existing, ours: written });
  if (!refusal || (refill && refusal.key === 'dataMode')) return;
  throw new IndexloomError(refusal.code, refusal.message, { remedy: refusal.remedy });
}

interface Loss {
  before: number;
  after: number;
  /** The generation that the documents belong to. None, when someone else wrote them. */
  serving: Pick<Generation, 'runId' | 'loss' | 'origin'> | undefined;
  /** Whether another mapping than theirs decides which stay. */
  remapped: boolean;
}

/** Throws in place of losing much of an index, unless the log showed why or a user has agreed. */
export async function guardRemoval(job: Job, lane: Lane, { serving, remapped, ...counts }: Loss): Promise<void> {
  const removal = { ...counts, maxShrink: lane.settings.maxShrink };
  if (!holdsBack({ ...removal, changed: true })) return;
  // Live sync goes on for months, so there a consent is kept with the generation that it was given for.
  const followed = job.run.mode === 'live' && serving?.runId === job.run.id;
  if (followed ? serving.loss === 'allowed' : job.run.options.allowShrink) return;
  const moved = !serving?.origin || !sameSource(serving.origin, await job.source.origin());
  const changed = moved || remapped;
  if ((followed && serving.loss === 'logged' && !changed) || !holdsBack({ ...removal, changed })) return;

  const cause =
    moved && serving?.origin
      ? 'The source is not the database that filled the index.'
      : changed
        ? 'That is usually a mistaken filter.'
        : 'The source has that many fewer rows to give.';
  const message = `${describeLane(lane)} would shrink from ${countOf(counts.before, 'document')} to ${formatCount(counts.after)}, so it was left as it is. ${cause}`;
  throw new IndexloomError('shrink', message, {
    remedy: 'If that is meant, allow it on the run, or with --allow-shrink.',
  });
}

const PAGE_KEYS = 1000;

/** The same for pending keys that no log gave: each one with no row to build is a delete. */
export async function guardBacklog(job: Job, { lane, generation, target, parts }: Channel): Promise<void> {
  const before = (await inspectIndex(job, lane))?.documents ?? 0;
  const { backlog } = await readBacklog(job.db, isGeneration(generation.id));
  const mayHoldBack = (after: number): boolean =>
    holdsBack({ before, after, maxShrink: lane.settings.maxShrink, changed: true });
  // Two cheap bounds on what is left spare the usual run from looking at each key.
  if (before === 0 || !mayHoldBack(before - backlog)) return;
  const inSource = sumBy(await cutParts(job, parts, true), ({ expected }) => expected);
  if (!mayHoldBack(inSource)) return;

  let lost = 0;
  for (let after = 0; ;) {
    const { keys } = await readPending(job.db, generation.id, { limit: PAGE_KEYS, after });
    if (keys.length === 0) break;
    after = keys.at(-1)!.position;
    for (const part of parts) {
      const own = keys.flatMap(({ entry, key }) => (entry === part.name ? key : []));
      for (const some of chunk(await findDeletes(job, part, own), READ_BACK)) {
        lost += (
          await callEngine(job, lane, () =>
            lane.writer.get(
              target,
              some.map(({ id }) => id),
            ),
          )
        ).length;
      }
    }
  }
  const after = Math.max(before - lost, inSource);
  await guardRemoval(job, lane, { before, after, serving: generation, remapped: false });
}
