import { and, eq, gt, inArray, isNull, ne, sql } from 'drizzle-orm';
import { IndexloomError } from '@/lib/model/errors';
import { LOADING_MODES, type RunMode, type RunOptions } from '@/lib/model/runs/run';
import { noLogError } from '@/lib/model/validation/validate-source';
import { findConnection } from '../connections/connections';
import { ofRun } from '../generations/generations';
import { markAsRequested, setConsent } from '../generations/marks';
import { retryPending } from '../generations/pending-keys';
import { getPipeline, loadVersion } from '../pipelines/pipelines';
import { generations } from '../schema/generations';
import { runs } from '../schema/runs';
import type { Db } from '../store';
import { finishRun, moveRun } from './lifecycle';
import { enterPhase, logEvent } from './log';
import { offerRuns } from './queue';

export type Run = typeof runs.$inferSelect;

export interface NewRun extends Pick<Run, 'pipelineId' | 'mode' | 'trigger' | 'startedBy'> {
  options?: RunOptions;
  foreground?: boolean;
}

export async function getRun(db: Db, id: number): Promise<Run> {
  const [run] = await db.select().from(runs).where(eq(runs.id, id));
  if (!run) throw new IndexloomError('not_found', `There is no run ${id}.`);
  return run;
}

export async function findUnfinishedRun(db: Db, pipelineId: string, mode: RunMode): Promise<Run | undefined> {
  const [run] = await db
    .select()
    .from(runs)
    .where(and(eq(runs.pipelineId, pipelineId), eq(runs.mode, mode), isNull(runs.finishedAt)));
  return run;
}

/** A worker locks its run before its generations, so whoever changes both must too. */
export async function lockUnfinishedRuns(db: Db, pipelineId: string): Promise<void> {
  await db
    .select({ id: runs.id })
    .from(runs)
    .where(and(eq(runs.pipelineId, pipelineId), isNull(runs.finishedAt)))
    .orderBy(runs.id)
    .for('no key update');
}

/** Its `indexloom run` was interrupted, and no worker will take it. */
export function awaitsItsCommand({ foreground, workerId }: Run): boolean {
  return foreground && !workerId;
}

/** Queues a run of the newest version. While one of that mode is unfinished, that one is the answer. */
export function createRun(db: Db, wanted: NewRun): Promise<{ run: Run; created: boolean }> {
  return db.transaction(async (tx) => {
    const { version } = await getPipeline(tx, wanted.pipelineId, { lock: true });
    await refuseBesideLive(tx, wanted);
    if (wanted.mode === 'live') await refuseWithoutLog(tx, wanted.pipelineId);
    const unfinished = await findUnfinishedRun(tx, wanted.pipelineId, wanted.mode);
    if (unfinished) {
      // A run whose command was interrupted would otherwise wait for that command for ever.
      const abandoned = awaitsItsCommand(unfinished) && wanted.trigger === 'manual';
      return { run: abandoned ? await update(tx, unfinished.id, { foreground: false }) : unfinished, created: false };
    }
    const [run] = (await tx
      .insert(runs)
      .values({ ...wanted, version })
      .returning()) as [Run];
    await enterPhase(tx, eq(runs.id, run.id), 'queued');
    await offerRuns(tx, run.id);
    return { run, created: true };
  });
}

/** Ends a batch run: at once when no worker holds it. A live run has a slot to release; see `stopLive`. */
export async function requestCancel(db: Db, id: number): Promise<Run> {
  await finishRun(db, and(eq(runs.id, id), isNull(runs.workerId), ne(runs.mode, 'live')), { status: 'cancelled' });
  await db
    .update(runs)
    .set({ request: 'cancel' })
    .where(and(eq(runs.id, id), isNull(runs.finishedAt)));
  return getRun(db, id);
}

/** Queues a failed or cancelled run again. It keeps its number, its version and its checkpoints. */
export function resumeRun(db: Db, id: number, options: RunOptions = {}): Promise<Run> {
  return db.transaction(async (tx) => {
    await getPipeline(tx, (await getRun(tx, id)).pipelineId, { lock: true });
    const run = await getRun(tx, id);
    if (!run.finishedAt) return run;
    const obstacle = await whyNotResumable(tx, run);
    if (obstacle) throw new IndexloomError('conflict', obstacle, { remedy: 'Start a new run.' });
    await enterPhase(tx, eq(runs.id, id), 'queued', 'Queued again, to go on from its checkpoints.');
    const reset = { status: 'queued', request: null, error: null, finishedAt: null, workerId: null } as const;
    const idleMs = run.startedAt ? run.idleMs + Math.max(0, Date.now() - run.finishedAt.getTime()) : 0;
    await moveRun(tx, 'resume', eq(runs.id, id), { ...reset, idleMs });
    return update(tx, id, { foreground: false, options: { ...run.options, ...options } });
  });
}

export async function whyNotResumable(db: Db, run: Run): Promise<string | undefined> {
  if (!LOADING_MODES.includes(run.mode)) return `A ${run.mode} run cannot be resumed.`;
  if (run.status !== 'failed' && run.status !== 'cancelled') return 'Only a failed or cancelled run can be resumed.';
  const [later] = await db
    .select({ id: runs.id })
    .from(runs)
    .where(
      and(eq(runs.pipelineId, run.pipelineId), gt(runs.id, run.id), inArray(runs.mode, [run.mode, 'full', 'live'])),
    )
    .limit(1);
  return later && `Run ${later.id} has taken the place of this one.`;
}

export async function pauseRun(db: Db, id: number): Promise<Run> {
  await requireLive(db, id);
  return update(db, id, { request: 'pause' });
}

export async function unpauseRun(db: Db, id: number): Promise<Run> {
  await requireLive(db, id);
  return update(db, id, { request: null });
}

/** Takes back a request to stop live sync that could not be carried out. */
export async function withdrawCancel(db: Db, { id, request }: Run): Promise<void> {
  const asked = and(eq(runs.id, id), eq(runs.request, 'cancel'), isNull(runs.finishedAt));
  await db
    .update(runs)
    .set({ request: request === 'pause' ? 'pause' : null })
    .where(asked);
}

/** Moves a live run to the newest version. `allowShrink` holds for the rebuilds that are then due, and no later one. */
export async function applyVersion(db: Db, id: number, { allowShrink }: RunOptions = {}): Promise<Run> {
  const run = await requireLive(db, id);
  const { version } = await getPipeline(db, run.pipelineId);
  if (version !== run.version) await logEvent(db, id, 'info', `Applying version ${version}.`);
  await setConsent(db, ofRun(id), allowShrink === true);
  return update(db, id, { version, options: { ...run.options, allowShrink } });
}

/** Has a live run's worker look for what it has been asked to promote or roll back. */
export async function announceRequest(db: Db, id: number): Promise<Run> {
  const { options } = await requireLive(db, id);
  return update(db, id, { options: { ...options, requests: (options.requests ?? 0) + 1 } });
}

/** Has a live run build the index of one entry again, or all of its indexes. */
export async function requestRebuild(db: Db, id: number, entry?: string): Promise<void> {
  await requireLive(db, id);
  const holdsEntry = sql`exists (
    select from json_array_elements(${generations.plan} -> 'entries') entry where entry ->> 'name' = ${entry})`;
  await markAsRequested(db, and(ofRun(id), entry === undefined ? undefined : holdsEntry));
}

/** Writes rejected documents again: through the live run where there is one, and otherwise by a repair run. */
export async function retryRejections(
  db: Db,
  { rejectionIds, ...request }: Pick<NewRun, 'pipelineId' | 'trigger' | 'startedBy'> & { rejectionIds?: number[] },
): Promise<Run> {
  const live = await findUnfinishedRun(db, request.pipelineId, 'live');
  if (!live)
    return (await createRun(db, { ...request, mode: 'repair', options: { rejectedOnly: true, rejectionIds } })).run;
  await retryPending(db, ofRun(live.id), rejectionIds);
  return live;
}

async function update(
  db: Db,
  id: number,
  change: Partial<Pick<Run, 'foreground' | 'request' | 'version' | 'options'>>,
): Promise<Run> {
  await db.update(runs).set(change).where(eq(runs.id, id));
  await offerRuns(db, id);
  return getRun(db, id);
}

async function requireLive(db: Db, id: number): Promise<Run> {
  const run = await getRun(db, id);
  if (run.mode === 'live' && !run.finishedAt && run.request !== 'cancel') return run;
  throw new IndexloomError('conflict', `Run ${id} is not a live run that is still going.`);
}

async function refuseBesideLive(db: Db, { pipelineId, mode, options }: NewRun): Promise<void> {
  const live = LOADING_MODES.includes(mode) && (await findUnfinishedRun(db, pipelineId, 'live'));
  if (!live || (options?.requested && awaitsItsCommand(live))) return;
  throw new IndexloomError('conflict', `Live sync (run ${live.id}) is writing this pipeline's indexes.`, {
    remedy: 'Rebuild an index from the live run, or stop live sync first.',
  });
}

/** Such a run could only fail, and would leave the pipeline failing. */
async function refuseWithoutLog(db: Db, pipelineId: string): Promise<void> {
  const source = await findConnection(db, (await loadVersion(db, pipelineId)).definition.source);
  if (source && source.settings.type !== 'postgres') throw noLogError();
}
