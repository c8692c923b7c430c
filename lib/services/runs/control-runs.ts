import type { z } from 'zod';
import type * as api from '@/lib/model/api/runs';
import type { RunRequest } from '@/lib/model/api/runs';
import { entryName } from '@/lib/model/definition/pipeline';
import { enabledEntries, entriesNamed } from '@/lib/model/definition/variants';
import { IndexloomError } from '@/lib/model/errors';
import { runTitle } from '@/lib/model/monitoring/run-modes';
import { RUN_MODES, type RunOptions } from '@/lib/model/runs/run';
import { findStream } from '@/lib/store/generations/streams';
import type { RunSummary } from '@/lib/store/monitoring/run-summaries';
import { getPipeline, loadVersion } from '@/lib/store/pipelines/pipelines';
import * as control from '@/lib/store/runs/control';
import { logEvent } from '@/lib/store/runs/log';
import type { Db } from '@/lib/store/store';
import { atomically, audit, requireRole, type Context } from '../context';
import { stopLive } from '../live/stop-live';
import { listLeftoverSlots } from '../monitoring/leftover-slots';
import { viewRun } from './read-runs';

/** Asked twice, as by a double click, it answers twice with one run. */
export async function startRun(context: Context, pipelineId: string, request: RunRequest): Promise<RunSummary> {
  requireRole(context, 'editor');
  const { mode, version, ...options } = request;
  const name = await nameOfPipelineWith(context, pipelineId, options.index);
  return atomically(context, async (within) => {
    await assertNewest(within.store.db, pipelineId, version);
    const wanted = { pipelineId, mode, options, trigger: 'manual', startedBy: within.actor.name } as const;
    const { run, created } = await control.createRun(within.store.db, wanted);
    if (created) await audit(within, 'run.start', { id: run.id, name }, describe(run));
    else assertCovers(run, options);
    return viewRun(within, run.id);
  });
}

export async function rebuildIndex(context: Context, pipelineId: string, index?: string): Promise<RunSummary> {
  requireRole(context, 'editor');
  const live = await control.findUnfinishedRun(context.store.db, pipelineId, 'live');
  if (!live) return startRun(context, pipelineId, { mode: 'full', index });
  const name = await nameOfPipelineWith(context, pipelineId, index, live.version);
  return atomically(context, async (within) => {
    await control.requestRebuild(within.store.db, live.id, index);
    await audit(within, 'run.rebuild', { id: live.id, name }, index ?? 'Every index');
    return viewRun(within, live.id);
  });
}

/** Holds until the transaction ends, so that what is run is what its starter saw. */
async function assertNewest(db: Db, pipelineId: string, seen: number | undefined): Promise<void> {
  const { version } = await getPipeline(db, pipelineId, { lock: true });
  if (seen === undefined || seen === version) return;
  throw new IndexloomError(
    'version_conflict',
    `Version ${version} has been saved since version ${seen}, so nothing was run.`,
    {
      remedy: `Look at version ${version}, then run it.`,
    },
  );
}

/** An unfinished run may stand in for a new one only if it does all that the new one was to do. */
export function assertCovers(run: control.Run, wanted: RunOptions): void {
  const { index, rejectedOnly, rejectionIds } = run.options;
  const sameIndex = index === undefined || index === wanted.index;
  const sameRejections = !rejectionIds || wanted.rejectionIds?.every((id) => rejectionIds.includes(id));
  if (sameIndex && sameRejections && (!rejectedOnly || wanted.rejectedOnly)) return;
  throw new IndexloomError('conflict', `${describe(run)} is still going, and covers something else.`, {
    remedy: 'Wait for it to end, or cancel it.',
  });
}

function describe(run: control.Run): string {
  return `${runTitle(run)} #${run.id}${run.options.index === undefined ? '' : ` of ${run.options.index}`}`;
}

async function nameOfPipelineWith({ store }: Context, id: string, index?: string, version?: number): Promise<string> {
  const { definition } = await loadVersion(store.db, id, version);
  const names = enabledEntries(definition).map(entryName);
  if (index === undefined || entriesNamed(definition, index).some(({ enabled }) => enabled !== false))
    return definition.name;
  throw new IndexloomError('unknown_index', `${definition.name} has no enabled index called "${index}".`, {
    remedy: `Name one of: ${names.slice(0, 20).join(', ')}.`,
  });
}

const LOG_LINES = {
  cancel: 'Cancelled',
  stop: 'Stopped',
  pause: 'Paused',
  resume: 'Resumed',
  swap_anyway: 'The loss was allowed',
};

type Verb = keyof typeof LOG_LINES | 'apply';
type Consent = Pick<RunOptions, 'allowShrink'>;

/** A run that has ended already is left as it is. With `force`, live sync stops even if its source is unreachable. */
export async function cancelRun(context: Context, id: number, force = false): Promise<RunSummary> {
  requireRole(context, 'editor');
  const run = await viewRun(context, id);
  if (run.finishedAt) return run;
  if (run.mode !== 'live') return act(context, id, 'cancel', (db) => control.requestCancel(db, id));
  await stopLive(context.store, run.pipelineId, { force });
  await record(context, 'stop', run);
  return viewRun(context, id);
}

export function pauseRun(context: Context, id: number): Promise<RunSummary> {
  return act(context, id, 'pause', (db) => control.pauseRun(db, id));
}

export function resumeRun(context: Context, id: number, consent: Consent = {}): Promise<RunSummary> {
  return act(context, id, consent.allowShrink ? 'swap_anyway' : 'resume', (db, { mode, finishedAt }) =>
    mode === 'live' && !finishedAt ? control.unpauseRun(db, id) : control.resumeRun(db, id, consent),
  );
}

export function applyVersion(
  context: Context,
  id: number,
  { version, ...consent }: Consent & { version?: number } = {},
): Promise<RunSummary> {
  return act(context, id, consent.allowShrink ? 'swap_anyway' : 'apply', async (db, { pipelineId }) => {
    await assertNewest(db, pipelineId, version);
    return control.applyVersion(db, id, consent);
  });
}

async function act(
  context: Context,
  id: number,
  verb: Verb,
  change: (db: Db, run: RunSummary) => Promise<unknown>,
): Promise<RunSummary> {
  requireRole(context, 'editor');
  return atomically(context, async (within) => {
    const run = await viewRun(within, id);
    await change(within.store.db, run);
    await record(within, verb, run);
    return viewRun(within, id);
  });
}

async function record(context: Context, verb: Verb, run: RunSummary): Promise<void> {
  await audit(context, `run.${verb}`, { id: run.id, name: run.pipelineName }, `${runTitle(run)} #${run.id}`);
  if (verb !== 'apply')
    await logEvent(context.store.db, run.id, 'info', `${LOG_LINES[verb]} by ${context.actor.name}.`);
}

type Stopped = z.input<typeof api.stopPipeline.response>;

export async function stopPipeline(context: Context, id: string, { force }: { force?: boolean }): Promise<Stopped> {
  requireRole(context, 'editor');
  const { store } = context;
  const { name } = await getPipeline(store.db, id);
  const stream = await findStream(store.db, id);
  const runs: Stopped['runs'] = [];
  for (const mode of RUN_MODES) {
    const run = await control.findUnfinishedRun(store.db, id, mode);
    if (run) runs.push(await cancelRun(context, run.id, force));
  }
  if (!stream) return { runs, slot: null, leftovers: [] };

  // A live run that failed has ended, and may still have left its slot.
  await stopLive(store, id, { force });
  const leftovers = (await listLeftoverSlots(context)).filter(
    ({ slot, pipelineName }) => slot === stream.slot || pipelineName === name,
  );
  return { runs, slot: stream.slot, leftovers };
}
