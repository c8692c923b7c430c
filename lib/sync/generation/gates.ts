import { chunk, sumBy, union } from 'es-toolkit';
import { LIMITS } from '@/lib/model/definition/limits';
import type { ExistingIndex } from '@/lib/model/engines/definition';
import { loadRefusal } from '@/lib/model/engines/load-refusal';
import { IndexloomError } from '@/lib/model/errors';
import { countOf, formatCount } from '@/lib/model/format';
import { describeFailures, judgeProbes, type Hold, type Probe, type Verdict } from '@/lib/model/runs/release';
import { holdsBack } from '@/lib/model/runs/removal-guard';
import { sameSource } from '@/lib/sources/feed';
import { isGeneration, type Generation } from '@/lib/store/generations/generations';
import { claimIndex } from '@/lib/store/generations/index-owners';
import { readBacklog, readPending } from '@/lib/store/generations/pending-keys';
import type { Run } from '@/lib/store/runs/control';
import { READ_BACK, type Channel } from '../deliver/channel';
import { findDeletes } from '../deliver/deliver-batch';
import { cutParts } from '../deliver/read-groups';
import { inspectIndex, readIndexed } from '../run/call-engine';
import type { Job } from '../run/job';
import { describeLane, type Lane } from '../run/lane';
import { countHits, runTests, wordsOf, type Searchable } from './search-tests';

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
export async function guardRemoval(job: Job, lane: Lane, loss: Loss): Promise<void> {
  const cause = await whyHeldBack(job, lane, loss);
  if (!cause) return;
  throw new IndexloomError(
    'shrink',
    `${describeLane(lane)} ${describeShrink(loss)}, so it was left as it is. ${cause}`,
    {
      remedy: 'If that is meant, allow it on the run, or with --allow-shrink.',
    },
  );
}

function describeShrink({ before, after }: Pick<Loss, 'before' | 'after'>): string {
  return `would shrink from ${countOf(before, 'document')} to ${formatCount(after)}`;
}

/** Live sync goes on for months, so there a consent is kept with the generation that it was given for. */
export function allowsLoss({ run }: Job, serving: Loss['serving']): boolean {
  return isFollowed(run, serving) ? serving?.loss === 'allowed' : run.options.allowShrink === true;
}

function isFollowed(run: Run, serving: Loss['serving']): boolean {
  return run.mode === 'live' && serving?.runId === run.id;
}

/** The likely cause of a loss that must be held back. */
async function whyHeldBack(job: Job, lane: Lane, { serving, remapped, ...counts }: Loss): Promise<string | undefined> {
  const removal = { ...counts, maxShrink: lane.settings.maxShrink };
  if (!holdsBack({ ...removal, changed: true }) || allowsLoss(job, serving)) return undefined;
  const moved = !serving?.origin || !sameSource(serving.origin, await job.source.origin());
  const changed = moved || remapped;
  const isLogged = isFollowed(job.run, serving) && serving?.loss === 'logged';
  if ((isLogged && !changed) || !holdsBack({ ...removal, changed })) return undefined;
  if (moved && serving?.origin) return 'The source is not the database that filled the index.';
  if (!changed) return 'The source has that many fewer rows to give.';
  const splits = lane.target.entries.some(({ split }) => split);
  return `That is usually a mistaken filter${splits ? ', unless its passages are now longer' : ''}.`;
}

export function needsApproval({ pipeline }: Job): boolean {
  return pipeline.release?.approval === 'manual';
}

/** What the index that serves answers now, for its successor to be held against. */
export interface Baseline {
  serving: Generation;
  documents: number;
  probes: Pick<Probe, 'query' | 'before'>[];
}

export async function takeBaseline(
  index: Searchable,
  serving: Generation,
  documents: number,
  words: string[] = [],
): Promise<Baseline> {
  const queries = ['', ...union(words, await wordsOf(index))];
  const counts = await countHits(index, queries);
  return { serving, documents, probes: queries.map((query, at) => ({ query, before: counts[at]!.total })) };
}

/** Takes a release, or new settings, through every gate. */
export async function judge(
  job: Job,
  lane: Lane,
  baseline: Baseline,
  candidate: Searchable,
  after: number,
): Promise<Verdict> {
  const documents = { before: baseline.documents, after };
  const counts = await countHits(
    candidate,
    baseline.probes.map(({ query }) => query),
  );
  const probes = baseline.probes.map((probe, at) => ({
    ...probe,
    after: counts[at]!.total,
    capped: counts[at]!.capped,
  }));
  const tests = await runTests(candidate, lane.target.entries);
  const cause = await whyHeldBack(job, lane, { ...documents, serving: baseline.serving, remapped: true });
  const messages = {
    tests: describeFailures(tests),
    guard: cause && `The index ${describeShrink(documents)}. ${cause}`,
    probes: judgeProbes(probes, documents, lane.settings.maxShrink),
    approval: needsApproval(job) ? 'Every release of this pipeline waits for approval.' : undefined,
  };
  const holds = Object.entries(messages).flatMap(([gate, message]) =>
    message ? { gate: gate as Hold['gate'], message } : [],
  );
  return { at: new Date().toISOString(), version: job.run.version, holds, documents, tests, probes };
}

const PAGE_KEYS = 1000;

/** `guardRemoval` for pending keys that no log gave: each one with no row to build is a delete. */
export async function guardBacklog(job: Job, channel: Channel): Promise<void> {
  const { lane, generation, parts } = channel;
  const before = (await inspectIndex(job, lane))?.documents ?? 0;
  const { backlog } = await readBacklog(job.db, isGeneration(generation.id));
  const mayHoldBack = (after: number): boolean =>
    holdsBack({ before, after, maxShrink: lane.settings.maxShrink, changed: true });
  // Two cheap bounds on what is left spare the usual run from looking at each key.
  const perKey = parts.some(({ feed }) => feed.entry.split) ? LIMITS.passages : 1;
  if (before === 0 || !mayHoldBack(Math.max(before - backlog * perKey, 0))) return;
  const inSource = sumBy(await cutParts(job, parts, true), ({ expected }) => expected);
  if (!mayHoldBack(inSource)) return;

  let lost = 0;
  for (let after = 0; ;) {
    const { keys } = await readPending(job.db, generation.id, { limit: PAGE_KEYS, after });
    if (keys.length === 0) break;
    after = keys.at(-1)!.position;
    for (const part of parts) {
      const own = keys.flatMap(({ entry, key }) => (entry === part.name ? key : []));
      for (const some of chunk(await findDeletes(job, channel, part, own), READ_BACK))
        lost += (await readIndexed(job, channel, some)).length;
    }
  }
  const after = Math.max(before - lost, inSource);
  await guardRemoval(job, lane, { before, after, serving: generation, remapped: false });
}
