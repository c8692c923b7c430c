import { hash } from 'node:crypto';
import { sumBy } from 'es-toolkit';
import { readAhead } from '@/lib/destinations/read-ahead';
import { bodyText } from '@/lib/destinations/request';
import type { WriteTarget } from '@/lib/destinations/writer';
import { comparableForm } from '@/lib/model/engines/comparable';
import { touchedAt } from '@/lib/store/generations/ledger';
import { clearComparison, noteBuilt, noteIndexed, readMismatches, type Mismatch } from '@/lib/store/runs/comparisons';
import { addCounts } from '@/lib/store/runs/progress';
import type { Part } from '../generation/bind';
import { readAlteredFields } from '../run/call-engine';
import { eachInTurn, type Job } from '../run/job';
import { scopeOf, type Lane } from '../run/lane';
import { deleteStrays, isShared, type Channel } from './channel';
import { cutParts, readGroups, type Group } from './read-groups';

const PAGE_SIZE = 250;

export interface Comparison {
  lane: Lane;
  target: WriteTarget;
  parts: Part[];
  /** False compares ids alone. */
  contents: boolean;
  /** How many ranges are read side by side. */
  atOnce: number;
  onExpect?(part: Part, documents: number): Promise<void>;
  /** `differing` has the ids of those that the index lacks, or has otherwise. */
  onRead?(part: Part, group: Group, differing: Set<string>): Promise<void>;
  /** After each page of the index and each range of the source. The index counts as the first half of the work. */
  onStep?(share: number, ranges: number): Promise<void>;
  /** With how many documents each side has, before any mismatch is handed over. */
  onCounted?(counts: { before: number; after: number }): Promise<void>;
  onMismatches(page: Mismatch[]): Promise<void>;
}

/**
 * Sets the index beside a fresh build, by way of the app's database, and hands over the ids on which they differ.
 * The two are read at different times, so a mismatch is only a suspicion.
 */
export async function compare(job: Job, comparison: Comparison): Promise<void> {
  const { lane, target, parts, contents } = comparison;
  // By attempt, so that a worker which has lost the run cannot disturb its successor's comparison.
  const scope = { runId: job.run.id, scope: JSON.stringify([lane.destination, lane.indexName, job.run.attempt]) };
  const altered = contents ? await readAlteredFields(job, comparison) : undefined;
  const [keepsText, normalize] = [lane.engine.keepsText && !altered, comparableForm(lane.engine, altered)];
  function hashOf(body: string | Uint8Array): string {
    if (!contents) return '';
    return hash('md5', keepsText ? body : normalize(typeof body === 'string' ? body : bodyText(body)), 'base64');
  }

  await clearComparison(job.db, scope);
  try {
    const cuts = await cutParts(job, parts);
    for (const { part, expected } of cuts) await comparison.onExpect?.(part, expected);
    const counts = { before: 0, after: 0 };
    const steps = cuts.flatMap(({ part, ranges }) => ranges.map((range) => ({ part, range })));
    const expected = sumBy(cuts, (cut) => cut.expected) || 1;
    const pages = readAhead(1, (left) => lane.writer.scan(target, AbortSignal.any([job.brake.stopping, left])));
    // Each page is stored while the next is read.
    let storing = Promise.resolve();
    try {
      for await (const page of pages) {
        counts.before += page.length;
        const found = page.map(({ id, body }) => ({ id, hash: hashOf(body) }));
        await storing;
        (storing = noteIndexed(job.db, scope, found)).catch(() => undefined);
        await comparison.onStep?.(Math.min(counts.before / expected, 1) / 2, steps.length);
      }
    } finally {
      await storing;
    }
    let done = 0;
    await eachInTurn(job, steps, comparison.atOnce, async (inner, { part, range }) => {
      for await (const group of readGroups(inner, part, range)) {
        const differing = await noteBuilt(job.db, scope, part.name, [
          ...group.documents.map(({ id, key, body }) => ({ id, key, hash: hashOf(body) })),
          ...group.rejected.map(({ id, key }) => ({ id: id || key, key, hash: contents ? 'rejected' : '' })),
        ]);
        counts.after += group.documents.length + group.rejected.length;
        await comparison.onRead?.(part, group, differing);
      }
      await comparison.onStep?.((1 + ++done / steps.length) / 2, steps.length);
    });
    await comparison.onCounted?.(counts);
    for await (const page of readMismatches(job.db, scope, PAGE_SIZE)) {
      job.brake.stopping.throwIfAborted();
      await comparison.onMismatches(page);
    }
  } finally {
    await clearComparison(job.db, scope);
  }
}

/** Deletes the documents that no row stands for. A row that appears meanwhile is pending, where it is followed. */
export async function sweepExtras(job: Job, channel: Channel): Promise<void> {
  const { lane, target, parts } = channel;
  await compare(job, {
    ...{ lane, target, parts, contents: false, atOnce: 1 },
    async onMismatches(page) {
      const extras = page.filter(({ key }) => key === null).map(({ documentId }) => documentId);
      const own = isShared(lane) ? [...(await touchedAt(job.db, channel.generation.id, extras)).keys()] : extras;
      await addCounts(job.db, scopeOf(lane, parts[0]!), { deleted: await deleteStrays(job, channel, own) });
    },
  });
}
