import { Doorbell } from '@/lib/model/runs/doorbell';
import type { LogItem } from '@/lib/sources/feed';
import { amendGeneration, isGeneration, markForRebuild, type Generation } from '@/lib/store/generations/generations';
import { addPending } from '@/lib/store/generations/pending-keys';
import { rejectUnreadable } from '@/lib/sync/deliver/rejections';
import { feedsOf, type Part } from '@/lib/sync/generation/bind';
import type { Job } from '@/lib/sync/run/job';
import type { Live } from './run-live';

/** Has changes captured for a generation from now on. */
export async function follow({ log, following }: Live, generation: Generation, parts: Part[]): Promise<void> {
  await log.follow(generation.id, feedsOf(parts));
  following.set(generation.id, { generation, doorbell: new Doorbell() });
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
    if (item.truncated) await amendGeneration(job.db, job.run, generationId, { loss: 'logged' });
    return markForRebuild(job.db, generationId, item.reason, changedAt);
  }
  const follower = live.following.get(generationId);
  if (follower) await rejectUnreadable(job, follower.generation, item.entry, item.unreadable);
  await addPending(job.db, isGeneration(generationId), item.entry, item.keys, changedAt);
  follower?.doorbell.ring();
}
