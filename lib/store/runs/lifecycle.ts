import { and, eq, inArray, isNull, or, sql, type SQL } from 'drizzle-orm';
import type { ErrorReport } from '@/lib/model/errors';
import type { RunStatus } from '@/lib/model/runs/run';
import { getPipeline } from '../pipelines/pipelines';
import { runs, runTargets } from '../schema/runs';
import { NOW } from '../sql';
import type { Db } from '../store';
import { getRun, type Run } from './control';
import { logEvent } from './log';
import { offerRuns } from './queue';

export type Lease = Pick<Run, 'id' | 'attempt'>;

export interface Outcome {
  status: RunStatus;
  error?: ErrorReport;
}

export function held({ id, attempt }: Lease): SQL | undefined {
  return and(eq(runs.id, id), eq(runs.attempt, attempt), isNull(runs.finishedAt), sql`${runs.workerId} is not null`);
}

/** Takes a run, unless another worker has it or another run of the pipeline is in its way. */
export function claimRun(db: Db, id: number, worker: { id: string; foreground: boolean }): Promise<Run | undefined> {
  return db.transaction(async (tx) => {
    const { pipelineId, mode } = await getRun(tx, id);
    await getPipeline(tx, pipelineId, { lock: true });
    const others = await tx
      .select({ mode: runs.mode })
      .from(runs)
      .where(and(eq(runs.pipelineId, pipelineId), isNull(runs.finishedAt), sql`worker_id is not null and id <> ${id}`));
    // Only verify and repair can work beside live sync, and nothing beside a load.
    const modes = [mode, ...others.map((other) => other.mode)];
    const loads = modes.includes('full') || modes.includes('incremental');
    if (loads && others.length > 0) return undefined;

    const [run] = await tx
      .update(runs)
      .set({
        workerId: worker.id,
        foreground: worker.foreground,
        attempt: sql`attempt + 1`,
        status: 'running',
        startedAt: sql`coalesce(started_at, now())`,
      })
      .where(
        and(
          eq(runs.id, id),
          isNull(runs.finishedAt),
          or(isNull(runs.workerId), eq(runs.workerId, worker.id)),
          worker.foreground ? undefined : eq(runs.foreground, false),
        ),
      )
      .returning();
    return run;
  });
}

/** The run as it is now, or nothing once the lease is lost. */
export async function readHeldRun(db: Db, lease: Lease): Promise<Run | undefined> {
  const [run] = await db.select().from(runs).where(held(lease));
  return run;
}

/** Keeps the run from changing hands until the transaction ends. */
export async function lockHeldRun(tx: Db, lease: Lease): Promise<boolean> {
  return (await tx.select({ id: runs.id }).from(runs).where(held(lease)).for('share')).length > 0;
}

export async function setLiveStatus(db: Db, lease: Lease, { status, error }: Outcome): Promise<void> {
  await db
    .update(runs)
    .set({ status, error: error ?? null })
    .where(held(lease));
}

/** With a bare id, ends the run whoever holds it. */
export function finishRun(db: Db, run: Lease | number, { status, error }: Outcome): Promise<void> {
  return db.transaction(async (tx) => {
    const [finished] = await tx
      .update(runs)
      .set({ status, error: error ?? null, finishedAt: NOW, request: null })
      .where(typeof run === 'number' ? and(eq(runs.id, run), isNull(runs.finishedAt)) : held(run))
      .returning({ id: runs.id });
    if (!finished) return;
    await tx
      .update(runTargets)
      .set({ status: status === 'failed' ? 'failed' : 'stopped' })
      .where(and(eq(runTargets.runId, finished.id), inArray(runTargets.status, ['running', 'degraded', 'halted'])));
    await offerRuns(tx);
  });
}

/** Gives back the unfinished runs of workers that are leaving or dead. */
export async function releaseRuns(db: Db, workerIds: string[], reason: string): Promise<void> {
  const released = await db
    .update(runs)
    .set({ workerId: null, status: 'queued' })
    .where(and(inArray(runs.workerId, workerIds), isNull(runs.finishedAt)))
    .returning({ id: runs.id });
  for (const { id } of released) await logEvent(db, id, 'warning', reason);
  await offerRuns(db);
}
