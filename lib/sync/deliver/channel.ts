import { createSender, type Sent } from '@/lib/destinations/sender';
import type { Operation, WriteTarget } from '@/lib/destinations/writer';
import type { Key } from '@/lib/model/documents/document';
import { isFinal } from '@/lib/model/errors';
import { Interruption } from '@/lib/model/runs/interruption';
import { generationsOfIndex, markUnsure, ofIndex, type Generation } from '@/lib/store/generations/generations';
import { addPending } from '@/lib/store/generations/pending-keys';
import type { Part } from '../generation/bind';
import { callEngine, retriesOf, watchCalls } from '../run/call-engine';
import type { Job } from '../run/job';
import type { Lane } from '../run/lane';

/** Documents are read back a few at a time, since each may be megabytes. */
export const READ_BACK = 25;

/** The way into one generation's physical index. */
export interface Channel {
  lane: Lane;
  generation: Generation;
  target: WriteTarget;
  parts: Part[];
  /** Resolves when each operation is confirmed or rejected. */
  send(operations: Operation[]): Promise<Omit<Sent, 'uncertain'>>;
}

export function openChannel(job: Job, lane: Lane, generation: Generation, parts: Part[]): Channel {
  const stagingName = generation.state === 'current' ? null : generation.stagingName;
  const target = {
    plan: { ...generation.plan, destination: { ...lane.target.destination, maxRetries: retriesOf(job, lane) } },
    name: stagingName ?? lane.indexName,
    staging: stagingName !== null,
  };
  const watch = watchCalls(job, lane, 'A write');
  const sender = createSender({
    writer: lane.writer,
    target,
    signal: job.brake.aborted,
    onRetry: watch.onRetry,
    beforeSend: job.host.confirmLease,
  });
  const expectLateWrite = (): Promise<void> => markUnsure(job.db, generation.id, lateWriteMs(job, lane));

  async function send(operations: Operation[]): ReturnType<Channel['send']> {
    if (operations.length === 0) return { rejected: [], absent: 0, engineMs: 0 };
    const result = await watch
      .run(() => sender.send(operations))
      .catch(async (error: unknown) => {
        if (!isFinal(error)) await expectLateWrite();
        throw error;
      });
    if (result.uncertain) await expectLateWrite();
    return result;
  }

  return { lane, generation, target, parts, send };
}

/** How long after it was sent a request may still take effect. */
export function lateWriteMs(job: Job, lane: Lane): number {
  return lane.settings.requestTimeoutMs + job.timings.marginMs;
}

export function lostLease(job: Job, error: unknown): boolean {
  return Interruption.is(error, 'lost') || Interruption.is(job.brake.aborted.reason, 'lost');
}

/**
 * For a worker that finds that it has written after losing its lease: what it sent may have overwritten something
 * newer, in whichever generation holds the index by now.
 */
export async function requeueLateWrites(job: Job, lane: Lane, entry: string, keys: Key[]): Promise<void> {
  for (const { id } of await generationsOfIndex(job.db, lane)) await markUnsure(job.db, id, lateWriteMs(job, lane));
  await addPending(job.db, ofIndex(lane), entry, keys.filter(Boolean));
}

/** Makes writes searchable and counts the documents, where the destination can vouch for a count. */
export async function refreshAndCount(job: Job, { lane, target }: Channel): Promise<number | undefined> {
  if (!lane.engine.stores || !lane.engine.confirms(lane.target.destination)) return undefined;
  return callEngine(job, lane, () => lane.writer.refresh(target, job.brake.stopping));
}
