import { createHash } from 'node:crypto';
import type { WriteTarget } from '@/lib/destinations/writer';
import { clearComparison, noteBuilt, noteIndexed, readMismatches, type Mismatch } from '@/lib/store/runs/comparisons';
import { addCounts } from '@/lib/store/runs/progress';
import type { Part } from '../generation/bind';
import type { Job } from '../run/job';
import type { Lane } from '../run/lane';
import type { Channel } from './channel';
import { cutParts, readGroups, type Group } from './read-groups';

const PAGE_SIZE = 250;

export interface Comparison {
  lane: Lane;
  target: WriteTarget;
  parts: Part[];
  /** False compares ids alone. */
  contents: boolean;
  onExpect?(part: Part, documents: number): Promise<void>;
  onRead?(part: Part, group: Group): Promise<void>;
  /** With how many documents each side has, before any mismatch is handed over. */
  onCounted?(counts: { before: number; after: number }): Promise<void>;
  onMismatches(page: Mismatch[]): Promise<void>;
}

export function textOf(body: Uint8Array): string {
  return Buffer.from(body.buffer, body.byteOffset, body.length).toString();
}

/**
 * Sets the index beside a fresh build, by way of the app's database, and hands over the ids on which they differ.
 * The two are read at different times, so a mismatch is only a suspicion.
 */
export async function compare(job: Job, comparison: Comparison): Promise<void> {
  const { lane, target, parts, contents } = comparison;
  // By attempt, so that a worker which has lost the run cannot disturb its successor's comparison.
  const scope = { runId: job.run.id, scope: JSON.stringify([lane.destination, lane.indexName, job.run.attempt]) };
  const hashOf = (body: () => string): string =>
    contents ? createHash('sha256').update(lane.engine.normalize(body())).digest('base64') : '';

  await clearComparison(job.db, scope);
  try {
    const cuts = await cutParts(job, parts);
    for (const { part, expected } of cuts) await comparison.onExpect?.(part, expected);
    const counts = { before: 0, after: 0 };
    for await (const page of lane.writer.scan(target, job.brake.stopping)) {
      counts.before += page.length;
      await noteIndexed(
        job.db,
        scope,
        page.map(({ id, body }) => ({ id, hash: hashOf(() => body) })),
      );
    }
    for (const { part, ranges } of cuts) {
      for (const range of ranges) {
        job.brake.stopping.throwIfAborted();
        for await (const group of readGroups(job, part, range)) {
          await noteBuilt(job.db, scope, part.name, [
            ...group.documents.map(({ id, key, body }) => ({ id, key, hash: hashOf(() => textOf(body)) })),
            ...group.rejected.map(({ id, key }) => ({ id: id || key, key, hash: contents ? 'rejected' : '' })),
          ]);
          counts.after += group.documents.length + group.rejected.length;
          await comparison.onRead?.(part, group);
        }
      }
    }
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
export async function sweepExtras(job: Job, { lane, target, parts, send }: Channel): Promise<void> {
  await compare(job, {
    lane,
    target,
    parts,
    contents: false,
    async onMismatches(page) {
      const extras = page
        .filter((mismatch) => mismatch.key === null)
        .map(({ documentId }) => ({ key: '', id: documentId }));
      await send(extras);
      await addCounts(job.db, { ...lane, entries: lane.entries.slice(0, 1) }, { deleted: extras.length });
    },
  });
}
