import { and, eq, inArray, isNotNull, isNull, or, sql, type SQL } from 'drizzle-orm';
import type { PgUpdateSetSource } from 'drizzle-orm/pg-core';
import type { ErrorReport } from '@/lib/model/errors';
import { Interruption } from '@/lib/model/runs/interruption';
import { FINISHED_STATUSES, LOADING_MODES, UNFINISHED_STATUSES, type RunStatus } from '@/lib/model/runs/run';
import { getPipeline } from '../pipelines/pipelines';
import { comparisons, runs, runTargets } from '../schema/runs';
import { NOW } from '../sql';
import type { Db, Fenced } from '../store';
import { getRun, type Run } from './control';
import { logEvent } from './log';
import { offerRuns } from './queue';

// A run's status changes only through `moveRun`, by one of the events below. A worker's hold on a run is its lease:
// the run's id with the attempt number that claiming it gave. Once another worker has claimed it, the old lease
// matches nothing, so whatever is written under it has no effect.

const AT_WORK = ['running', 'degraded', 'paused'] as const;

export const RUN_TRANSITIONS = {
  /** A worker takes it. One that could not finish a stretch of work takes its own run again. */
  claim: { from: UNFINISHED_STATUSES, to: ['running'] },
  /** The holder of a live run says how it is doing. */
  report: { from: AT_WORK, to: AT_WORK },
  /** Its worker has left or gone silent. */
  release: { from: AT_WORK, to: ['queued'] },
  /** By its holder, or by whoever cancels or stops a run that has none. */
  finish: { from: UNFINISHED_STATUSES, to: FINISHED_STATUSES },
  /** A load goes on from its checkpoints. */
  resume: { from: ['failed', 'cancelled'], to: ['queued'] },
} as const satisfies Record<string, { from: readonly RunStatus[]; to: readonly RunStatus[] }>;

type RunEvent = keyof typeof RUN_TRANSITIONS;
type StatusAfter<Event extends RunEvent> = (typeof RUN_TRANSITIONS)[Event]['to'][number];

export type Lease = Pick<Run, 'id' | 'attempt'>;

export interface Outcome<Status = StatusAfter<'finish'>> {
  status: Status;
  error?: ErrorReport;
}

/** Gives the runs that it moved: those of `which` whose status allows the event. */
export function moveRun<Event extends RunEvent>(
  db: Db,
  event: Event,
  which: SQL | undefined,
  change: PgUpdateSetSource<typeof runs> & { status: StatusAfter<Event> },
): Promise<Run[]> {
  const allowed = inArray(runs.status, RUN_TRANSITIONS[event].from as readonly RunStatus[]);
  return db.update(runs).set(change).where(and(which, allowed)).returning();
}

/** A condition on `runs`. */
export function held({ id, attempt }: Lease): SQL | undefined {
  return and(eq(runs.id, id), eq(runs.attempt, attempt), isNull(runs.finishedAt), isNotNull(runs.workerId));
}

/** A condition for one statement on any table. It costs less than `whileHeld`, and does not say when it fails. */
export function isHeld(lease: Lease): SQL {
  return sql`exists (select from ${runs} where ${held(lease)} for share)`;
}

/** A transaction during which the run cannot change hands. It throws if that has already happened. */
export function whileHeld<Result>(db: Db, lease: Lease, work: (tx: Fenced) => Promise<Result>): Promise<Result> {
  return db.transaction(async (tx) => {
    const [run] = await tx.select({ id: runs.id }).from(runs).where(held(lease)).for('share');
    if (!run) throw new Interruption('lost');
    return work(tx as Db as Fenced);
  });
}

/** For what a worker does under its lease, and a user's request does with none. */
export function whileHeldIfGiven<Result>(
  db: Db,
  lease: Lease | undefined,
  work: (tx: Db) => Promise<Result>,
): Promise<Result> {
  return lease ? whileHeld(db, lease, work) : db.transaction(work);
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
    const loads = modes.some((one) => LOADING_MODES.includes(one));
    if (loads && others.length > 0) return undefined;

    const free = and(
      eq(runs.id, id),
      or(isNull(runs.workerId), eq(runs.workerId, worker.id)),
      worker.foreground ? undefined : eq(runs.foreground, false),
    );
    const [run] = await moveRun(tx, 'claim', free, {
      status: 'running',
      workerId: worker.id,
      foreground: worker.foreground,
      attempt: sql`attempt + 1`,
      startedAt: sql`coalesce(started_at, now())`,
    });
    if (run) await tx.delete(comparisons).where(eq(comparisons.runId, id));
    return run;
  });
}

/** The run as it is now, or nothing once the lease is lost. */
export async function readHeldRun(db: Db, lease: Lease): Promise<Run | undefined> {
  const [run] = await db.select().from(runs).where(held(lease));
  return run;
}

export async function reportStatus(
  db: Db,
  lease: Lease,
  { status, error }: Outcome<StatusAfter<'report'>>,
): Promise<void> {
  await moveRun(db, 'report', held(lease), { status, error: error ?? null });
}

/** `which` is `held(lease)` for a worker. Tells whether it was this call that ended the run. */
export function finishRun(db: Db, which: SQL | undefined, { status, error }: Outcome): Promise<boolean> {
  return db.transaction(async (tx) => {
    const [run] = await moveRun(tx, 'finish', which, { status, error: error ?? null, finishedAt: NOW, request: null });
    if (!run) return false;
    await tx
      .update(runTargets)
      .set({ status: status === 'failed' ? 'failed' : 'stopped' })
      .where(and(eq(runTargets.runId, run.id), inArray(runTargets.status, ['running', 'degraded', 'halted'])));
    await offerRuns(tx);
    return true;
  });
}

/** Gives back the unfinished runs of workers that are leaving or dead. */
export async function releaseRuns(db: Db, workerIds: string[], reason: string): Promise<Run[]> {
  const released = await moveRun(db, 'release', inArray(runs.workerId, workerIds), {
    status: 'queued',
    workerId: null,
  });
  for (const { id } of released) await logEvent(db, id, 'warning', reason);
  await offerRuns(db);
  return released;
}
