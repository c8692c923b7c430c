import type { CursorValues } from '@/lib/sources/feed';
import { amendGeneration, isGeneration } from '@/lib/store/generations/generations';
import { addPending } from '@/lib/store/generations/pending-keys';
import type { Follower } from '../modes/live/run-live';
import type { Job } from '../run/job';
import { createBudget } from '../run/throttle';

/** How often the clock's position is stored. After a restart it goes on from there. */
const SAVE_CLOCKS_MS = 30_000;

/** Gives the task that makes rows pending as their time comes, unless no entry compares anything with the clock. */
export async function followClocks(
  job: Job,
  { generation, parts, doorbell }: Follower,
  stored: CursorValues,
): Promise<((job: Job) => Promise<void>) | undefined> {
  const all = await Promise.all(parts.map(async ({ name, feed }) => ({ name, clocks: await feed.clocks() })));
  if (all.every(({ clocks }) => clocks.names.length === 0)) return undefined;
  // Of its own, so that a document is not kept waiting by a walk's rest.
  const budget = createBudget(job.timings);
  let [last, savedAt] = [stored, 0];
  return async ({ brake }) => {
    await budget.ready(brake.stopping);
    const [next, startedAt] = [{ ...last }, performance.now()];
    for (const { name, clocks } of all) {
      Object.assign(next, await clocks.read());
      for await (const { keys } of clocks.changedSince(last)) {
        await addPending(job.db, isGeneration(generation.id), name, keys);
        doorbell.ring();
      }
    }
    budget.spend(performance.now() - startedAt);
    last = next;
    if (Date.now() - savedAt < SAVE_CLOCKS_MS) return;
    await amendGeneration(job.db, job.run, generation.id, { cursors: last });
    savedAt = Date.now();
  };
}
