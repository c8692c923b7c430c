import { runTitle } from '@/lib/model/monitoring/run-modes';
import type { RunOptions } from '@/lib/model/runs/run';
import type { RunSummary } from '@/lib/store/monitoring/run-summaries';
import * as control from '@/lib/store/runs/control';
import { logEvent } from '@/lib/store/runs/log';
import type { Db } from '@/lib/store/store';
import { atomically, audit, requireRole, type Context } from '../context';
import { stopLive } from '../live/stop-live';
import { viewRun } from './read-runs';
import { assertNewest } from './start-run';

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
