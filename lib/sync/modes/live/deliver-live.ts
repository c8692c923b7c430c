import { isFinal, toReport } from '@/lib/model/errors';
import { Doorbell } from '@/lib/model/runs/doorbell';
import { Interruption } from '@/lib/model/runs/interruption';
import type { Generation } from '@/lib/store/generations/generations';
import { INDEX_DELETED, markForRebuild } from '@/lib/store/generations/marks';
import { readPending } from '@/lib/store/generations/pending-keys';
import { openChannel, type Channel } from '@/lib/sync/deliver/channel';
import { deliverDeletes, deliverForever } from '@/lib/sync/deliver/deliver';
import { Blocked, deliverBatch } from '@/lib/sync/deliver/deliver-batch';
import { bindKeys, bindPlan } from '@/lib/sync/generation/bind';
import { standsBy } from '@/lib/sync/generation/lifecycle';
import { Brake } from '@/lib/sync/run/brake';
import type { Job } from '@/lib/sync/run/job';
import type { Lane } from '@/lib/sync/run/lane';
import { rethrowUnlessOwn } from '@/lib/sync/run/troubles';
import type { Live } from './run-live';

export interface Delivery {
  generation: Generation;
  /** Lets the writes in flight finish. */
  stop(): Promise<void>;
}

/** Keeps a generation fresh, in the background. It gives up only on what ends the whole stretch of work. */
export function startDelivery(job: Job, live: Live, lane: Lane, generation: Generation): Delivery {
  const brake = new Brake().follow(job.brake.stopping);
  const aside = standsBy(generation);
  const inner = { ...job, brake, ...(aside && { troubles: undefined }) };
  const activity = { name: aside ? `Delivery to version ${generation.version}` : 'Delivery', lane, aside };
  const doorbell = live.following.get(generation.id)?.doorbell ?? new Doorbell();

  let examined = 0;

  /** A row that has been deleted must not stay searchable, whatever keeps the others from being written. */
  async function keepDeleting(): Promise<void> {
    if ((await readPending(job.db, generation.id, { limit: 1, since: examined })).keys.length === 0) return;
    const channel = openChannel(inner, lane, generation, await bindKeys(job.source, generation.plan));
    examined = await deliverDeletes(inner, channel, examined);
  }

  async function deliver(): Promise<never> {
    let channel: Channel | undefined;
    for (let blocked: number[] = []; ;) {
      try {
        channel ??= openChannel(inner, lane, generation, await bindPlan(job.source, generation.plan));
        // Under `onError: stop` nothing else is written until the rejected documents have gone through.
        if (blocked.length > 0) {
          await deliverBatch(
            inner,
            channel,
            await readPending(job.db, generation.id, { limit: blocked.length, only: blocked }),
          );
          blocked = [];
        }
        await deliverForever(inner, channel, doorbell, () => live.troubles.clear(activity));
      } catch (error) {
        if (error instanceof Blocked) blocked = error.positions;
        if (toReport(error).code === 'index_missing') await markForRebuild(job.db, generation.id, INDEX_DELETED);
        else if (isFinal(error)) await keepDeleting().catch((cause: unknown) => rethrowUnlessOwn(inner, cause));
        await live.troubles.reportAndWait(inner, activity, error);
      }
    }
  }

  const ended = deliver()
    .catch((error: unknown) => brake.stopping.aborted || job.brake.stop(error))
    .finally(() => brake.release());
  return {
    generation,
    async stop() {
      brake.stop(new Interruption('restart'));
      await ended;
      if (!job.brake.stopping.aborted) await live.troubles.forget(activity);
    },
  };
}
