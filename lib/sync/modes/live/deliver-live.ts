import { isFinal, toReport } from '@/lib/model/errors';
import { Doorbell } from '@/lib/model/runs/doorbell';
import type { Generation } from '@/lib/store/generations/generations';
import { INDEX_DELETED, markForRebuild } from '@/lib/store/generations/marks';
import { readPending } from '@/lib/store/generations/pending-keys';
import { openChannel, type Channel } from '@/lib/sync/deliver/channel';
import { deliverDeletes, deliverForever } from '@/lib/sync/deliver/deliver';
import { Blocked, deliverBatch } from '@/lib/sync/deliver/deliver-batch';
import { bindKeys, bindPlan } from '@/lib/sync/generation/bind';
import { standsBy } from '@/lib/sync/generation/lifecycle';
import { inBackground, type Job } from '@/lib/sync/run/job';
import type { Lane } from '@/lib/sync/run/lane';
import { rethrowUnlessOwn, type Activity } from '@/lib/sync/run/troubles';
import type { Live } from './run-live';

export interface Delivery {
  generation: Generation;
  /** Lets the writes in flight finish. */
  stop(): Promise<void>;
}

/** Keeps a generation fresh, in the background. It gives up only on what ends the whole stretch of work. */
export function startDelivery(job: Job, live: Live, lane: Lane, generation: Generation): Delivery {
  const aside = standsBy(generation);
  const activity = { name: aside ? `Delivery to version ${generation.version}` : 'Delivery', lane, aside };
  const end = inBackground(job, (inner) => keepDelivering(inner, live, generation, activity));
  return {
    generation,
    async stop() {
      await end();
      if (!job.brake.stopping.aborted) await live.troubles.forget(activity);
    },
  };
}

async function keepDelivering(
  job: Job,
  live: Live,
  generation: Generation,
  activity: Required<Activity>,
): Promise<never> {
  const { db, source } = job;
  const { id, plan } = generation;
  const doorbell = live.following.get(id)?.doorbell ?? new Doorbell();
  let channel: Channel | undefined;
  let examined = 0;

  /** A row that has been deleted must not stay searchable, whatever keeps the others from being written. */
  async function keepDeleting(): Promise<void> {
    if ((await readPending(db, id, { limit: 1, since: examined })).keys.length === 0) return;
    const keysOnly = openChannel(job, activity.lane, generation, await bindKeys(source, plan));
    examined = await deliverDeletes(job, keysOnly, examined);
  }

  for (let blocked: number[] = []; ;) {
    try {
      channel ??= openChannel(job, activity.lane, generation, await bindPlan(source, plan));
      // Under `onError: stop` nothing else is written until the rejected documents have gone through.
      if (blocked.length > 0)
        await deliverBatch(job, channel, await readPending(db, id, { limit: blocked.length, only: blocked }));
      blocked = [];
      await deliverForever(job, channel, doorbell, () => live.troubles.clear(activity));
    } catch (error) {
      if (error instanceof Blocked) blocked = error.positions;
      if (toReport(error).code === 'index_missing') await markForRebuild(db, id, INDEX_DELETED);
      else if (isFinal(error)) await keepDeleting().catch((cause: unknown) => rethrowUnlessOwn(job, cause));
      await live.troubles.reportAndWait(job, activity, error);
    }
  }
}
