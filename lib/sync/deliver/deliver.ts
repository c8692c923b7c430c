import pLimit from 'p-limit';
import { pause } from '@/lib/destinations/with-retries';
import type { Doorbell } from '@/lib/model/runs/doorbell';
import { pendingWatermark, readPending } from '@/lib/store/generations/pending-keys';
import { sideBySide, type Job } from '../run/job';
import { outwaitLateWrites, type Channel } from './channel';
import { deliverBatch, type Batch } from './deliver-batch';

const MAX_BATCH_KEYS = 2000;

/** Delivers each key that is pending now, once. Under steady writes the set never empties, so it waits for no more. */
export async function deliverBacklog(job: Job, channel: Channel): Promise<boolean> {
  const upTo = await pendingWatermark(job.db, channel.generation.id);
  if (upTo === 0) return false;
  // Nobody might make the repeats of a batch run, so it waits first. Its own late writes do no harm: a key goes once.
  const isLive = job.run.mode === 'live';
  if (!isLive) await outwaitLateWrites(job, channel.generation);
  let after = 0;
  await deliverAll(job, channel, async (limit) => {
    const batch = await readPending(job.db, channel.generation.id, { limit, after, upTo });
    after = batch.keys.at(-1)?.position ?? upTo;
    return batch.keys.length > 0 ? { ...batch, repeat: isLive && batch.repeat } : undefined;
  });
  return true;
}

/** Deletes the documents whose rows are gone, among the keys that changed after a revision. Gives the last one seen. */
export async function deliverDeletes(job: Job, channel: Channel, since: number): Promise<number> {
  for (let [after, newest] = [0, since]; ;) {
    job.brake.stopping.throwIfAborted();
    const batch = await readPending(job.db, channel.generation.id, { limit: MAX_BATCH_KEYS, after, since });
    if (batch.keys.length === 0) return newest;
    await deliverBatch(job, channel, { ...batch, deletesOnly: true });
    after = batch.keys.at(-1)!.position;
    newest = Math.max(newest, ...batch.keys.map(({ revision }) => revision));
  }
}

/** Delivers keys as they become pending, until it is stopped or fails. */
export function deliverForever(
  job: Job,
  channel: Channel,
  doorbell: Doorbell,
  onHealthy: () => Promise<void>,
): Promise<void> {
  const { flushIntervalMs } = channel.lane.settings;
  // Small changes and the oldest keys take turns, so that neither waits behind the other.
  let smallFirst = true;
  const next: NextBatch = async (limit, inFlight, signal) => {
    let closesAt: number | undefined;
    for (;;) {
      signal.throwIfAborted();
      const batch = await readPending(job.db, channel.generation.id, { limit, except: [...inFlight], smallFirst });
      if (batch.keys.length > 0) {
        closesAt ??= Date.now() + flushIntervalMs;
        const leftMs = closesAt - Date.now();
        if (leftMs <= 0 || batch.keys.length === limit) {
          smallFirst = !smallFirst || batch.keys[0]!.cause !== 'change';
          return batch;
        }
        await pause(Math.min(leftMs, job.timings.pendingPollMs), signal);
      } else {
        if (inFlight.size === 0) await onHealthy();
        await doorbell.wait(job.timings.pendingPollMs, signal);
      }
    }
  };
  return deliverAll(job, channel, next, async () => {
    // A key that changed during its delivery is free to be taken now.
    doorbell.ring();
    await onHealthy();
  });
}

type NextBatch = (limit: number, inFlight: Set<number>, signal: AbortSignal) => Promise<Batch | undefined>;

/** Several batches may be on their way, but never two that hold the same key. */
function deliverAll(job: Job, channel: Channel, next: NextBatch, onDelivered?: () => Promise<void>): Promise<void> {
  const { batchSize, concurrency } = channel.lane.settings;
  const rate = job.pipeline.maxDocumentsPerSecond;
  const limit = Math.min(batchSize, MAX_BATCH_KEYS, Math.ceil(rate ?? Infinity));
  const inFlight = new Set<number>();
  const inTurn = pLimit(1);

  async function deliver(inner: Job): Promise<void> {
    for (;;) {
      const batch = await inTurn(async () => {
        inner.brake.stopping.throwIfAborted();
        const taken = await next(limit, inFlight, inner.brake.stopping);
        for (const { position } of taken?.keys ?? []) inFlight.add(position);
        return taken;
      });
      if (!batch) return;
      await deliverBatch(inner, channel, batch);
      for (const { position } of batch.keys) inFlight.delete(position);
      await onDelivered?.();
    }
  }

  const parallel =
    !rate && channel.lane.engine.stores && channel.parts.every(({ feed }) => feed.hasPlainKey) ? concurrency + 1 : 1;
  return sideBySide(job, parallel, deliver);
}
