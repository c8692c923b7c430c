import { addCounts } from '@/lib/store/run-progress';
import type { Channel } from '../channel';
import type { Job } from '../job';
import { compare } from './compare';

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
