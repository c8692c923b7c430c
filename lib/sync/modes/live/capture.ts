import { pause } from '@/lib/destinations/with-retries';
import { Doorbell } from '@/lib/model/runs/doorbell';
import type { LogItem } from '@/lib/sources/feed';
import { amendGeneration, isGeneration, type Generation } from '@/lib/store/generations/generations';
import { markForPass } from '@/lib/store/generations/marks';
import { addPending } from '@/lib/store/generations/pending-keys';
import { whileHeld } from '@/lib/store/runs/lifecycle';
import { rejectUnreadable } from '@/lib/sync/deliver/rejections';
import { feedsOf, type Part } from '@/lib/sync/generation/bind';
import { standsBy } from '@/lib/sync/generation/lifecycle';
import type { Job } from '@/lib/sync/run/job';
import type { Lane } from '@/lib/sync/run/lane';
import type { Follower, Live } from './run-live';

/** Has changes captured for a generation from now on. */
export async function follow({ log, following }: Live, generation: Generation, parts: Part[]): Promise<void> {
  const unfollowed = await log.follow(generation.id, feedsOf(parts));
  following.set(generation.id, { generation, parts, unfollowed, doorbell: new Doorbell() });
}

/** Records what only passes can follow of a generation: what the log cannot show, and what its mapping hides. */
export async function recordUnfollowed(job: Job, { generation, parts, unfollowed }: Follower): Promise<void> {
  const own = await Promise.all(parts.map(({ feed }) => feed.unfollowed()));
  await amendGeneration(job.db, job.run, generation.id, { unfollowed: [...unfollowed, ...own.flat()] });
}

/** Returns once whatever a query cannot yet see is certain to come through the log. Only then may rows be read. */
export async function awaitLog(job: Job, { log, troubles }: Live, lane: Lane): Promise<void> {
  while (!log.isReading) await pause(50, job.brake.stopping);
  const activity = { name: 'The load', lane };
  await log
    .awaitOpenWrites(job.brake.stopping, async (obstacle) => void (await troubles.report(activity, obstacle)))
    .finally(() => troubles.forget(activity));
}

/** Turns the log into pending keys, reconnecting for as long as it takes. No destination can hold it up. */
export async function capture(job: Job, live: Live): Promise<never> {
  const activity = { name: 'Capture' };
  for (;;) {
    try {
      // Each item is committed before the next is asked for, which is what lets the source forget it.
      for await (const item of live.log.read(job.brake.stopping)) {
        if (item.type === 'progress') await live.troubles.clear(activity);
        else await store(job, live, item);
      }
    } catch (error) {
      await live.troubles.reportAndWait(job, activity, error);
    }
  }
}

async function store(job: Job, live: Live, item: Exclude<LogItem, { type: 'progress' }>): Promise<void> {
  const { generationId, changedAt } = item;
  if (item.type === 'gap') {
    // One transaction, or a pass that ended in between would clear `loss`, and the guard would block the TRUNCATE.
    return whileHeld(job.db, job.run, async (tx) => {
      await markForPass(tx, isGeneration(generationId), item.reason, { staleSince: changedAt ?? new Date() });
      if (item.truncated) await amendGeneration(tx, job.run, generationId, { loss: 'logged' });
    });
  }
  const follower = live.following.get(generationId);
  if (follower && !standsBy(follower.generation))
    await rejectUnreadable(job, follower.generation, item.entry, item.unreadable);
  await addPending(job.db, isGeneration(generationId), item.entry, item.keys, {
    changedAt,
    cause: item.burst ? 'burst' : 'change',
  });
  follower?.doorbell.ring();
}
