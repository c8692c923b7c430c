import { createSender, type Sent } from '@/lib/destinations/sender';
import { pause } from '@/lib/destinations/with-retries';
import type { Operation, WriteTarget } from '@/lib/destinations/writer';
import { isFinal } from '@/lib/model/errors';
import { Interruption } from '@/lib/model/runs/interruption';
import type { PendingCause } from '@/lib/model/runs/patrol';
import { keysOf } from '@/lib/sources/document-id';
import { recordDoubts } from '@/lib/store/generations/doubts';
import { generationsOfIndex, isGeneration, type Generation } from '@/lib/store/generations/generations';
import { eraseHashes, recordDeletes, type LedgerScope } from '@/lib/store/generations/ledger';
import { isUnsure, markUnsure } from '@/lib/store/generations/marks';
import { addPending } from '@/lib/store/generations/pending-keys';
import { whileHeld } from '@/lib/store/runs/lifecycle';
import type { Part } from '../generation/bind';
import { assertDeletesSpareOthers } from '../generation/references';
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
  send(entry: string, operations: Operation[]): Promise<Sent>;
}

export function writeTargetOf({ state, stagingName, indexName, plan }: Generation): WriteTarget {
  const beside = state === 'current' ? null : stagingName;
  return { plan, name: beside ?? indexName, staging: beside !== null };
}

export function openChannel(job: Job, lane: Lane, generation: Generation, parts: Part[]): Channel {
  const destination = { ...lane.target.destination, maxRetries: retriesOf(job, lane) };
  const target = writeTargetOf({ ...generation, plan: { ...generation.plan, destination } });
  const watch = watchCalls(job, lane, 'A write');
  const sender = createSender({
    writer: lane.writer,
    target,
    signal: job.brake.aborted,
    onRetry: watch.onRetry,
    beforeSend: job.host.confirmLease,
  });
  async function send(entry: string, operations: Operation[]): Promise<Sent> {
    if (operations.length === 0) return { rejected: [], absent: 0, engineMs: 0, uncertain: false };
    if (!target.staging && operations.some(({ body }) => !body)) await assertDeletesSpareOthers(job, lane);
    async function expectLateWrite(): Promise<void> {
      await markUnsure(job.db, generation.id, lateWriteMs(job, lane));
      if (lane.engine.stores) await recordDoubts(job.db, lane, entry, operations);
    }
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

/** Returns once no write of unknown outcome is likely to land in the generation. */
export async function outwaitLateWrites(job: Job, { id, indexName }: Generation): Promise<void> {
  if (!(await isUnsure(job.db, id))) return;
  await job.log('info', `A write to ${indexName} got no answer and may still land. Waiting until its time is up.`);
  while (await isUnsure(job.db, id)) await pause(job.timings.rebuildPollMs, job.brake.stopping);
}

export function lostLease(job: Job, error: unknown): boolean {
  return Interruption.is(error, 'lost') || Interruption.is(job.brake.aborted.reason, 'lost');
}

/**
 * For a worker that finds that it has written after losing its lease: what it sent may have overwritten something
 * newer, in whichever generation holds the index by now.
 */
export async function requeueLateWrites(
  job: Job,
  lane: Lane,
  entry: string,
  sent: Pick<Operation, 'id' | 'key'>[],
): Promise<void> {
  const keyed = sent.filter(({ key }) => key);
  for (const generation of await generationsOfIndex(job.db, lane)) {
    await markUnsure(job.db, generation.id, lateWriteMs(job, lane));
    await rewrite(job, generation, entry, keyed, { cause: 'change' });
  }
}

/** Has these documents written or deleted again, whatever the ledger says of them. */
export function rewrite(
  { db, run }: Job,
  { id: generationId }: Pick<Generation, 'id'>,
  entry: string,
  documents: Pick<Operation, 'id' | 'key'>[],
  { cause, changedAt }: { cause: PendingCause; changedAt?: Date },
): Promise<void> {
  return db.transaction(async (tx) => {
    await addPending(tx, isGeneration(generationId), entry, keysOf(documents), { cause, changedAt });
    const doubted = documents.filter(({ id }) => id).map(({ id, key }) => ({ id, key, cause }));
    await eraseHashes(tx, { generationId, runId: run.id, entry }, doubted);
  });
}

export function ledgerScope({ generation, lane }: Channel, { name }: Part): LedgerScope {
  return { generationId: generation.id, runId: lane.runId, entry: name };
}

/** Whether the index may hold documents that others wrote. Nothing that works unasked deletes those. */
export function isShared({ settings }: Lane): boolean {
  return settings.dataMode === 'append' && settings.schemaMode !== 'recreate';
}

/** Deletes documents whose ids no key gives, so that no delivery can be about to write them. Gives how many there were. */
export async function deleteStrays(job: Job, channel: Channel, ids: string[]): Promise<number> {
  if (ids.length === 0) return 0;
  const { absent } = await channel.send(
    '',
    ids.map((id) => ({ key: '', id })),
  );
  await whileHeld(job.db, job.run, (tx) => recordDeletes(tx, channel.generation.id, ids));
  return ids.length - absent;
}

/** Makes writes searchable and counts the documents, where the destination can vouch for a count. */
export async function refreshAndCount(job: Job, { lane, target }: Channel): Promise<number | undefined> {
  if (!lane.engine.stores || !lane.engine.confirms(lane.target.destination)) return undefined;
  return callEngine(job, lane, () => lane.writer.refresh(target, job.brake.stopping));
}
