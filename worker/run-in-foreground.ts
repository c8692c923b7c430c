import { setTimeout as sleep } from 'node:timers/promises';
import { isEqual, once } from 'es-toolkit';
import { IndexloomError } from '@/lib/model/errors';
import type { RunMode, RunOptions } from '@/lib/model/runs/run';
import { sweepLedger } from '@/lib/store/generations/ledger';
import { getPipeline } from '@/lib/store/pipelines/pipelines';
import {
  applyVersion,
  createRun,
  findUnfinishedRun,
  getRun,
  requestCancel,
  unpauseRun,
  type Run,
} from '@/lib/store/runs/control';
import { claimRun } from '@/lib/store/runs/lifecycle';
import { dropAbandoned } from '@/lib/sync/generation/drop';
import { executeRun } from '@/lib/sync/run/execute-run';
import type { Host } from '@/lib/sync/run/host';
import { joinWorkers, type WorkerOptions } from './presence';

const POLL_MS = 200;

export interface ForegroundRun extends WorkerOptions {
  pipelineId: string;
  mode: RunMode;
  options?: RunOptions;
  startedBy: string;
  /** Drains and lets go of the run, which stays unfinished for the next command to take over. */
  signal: AbortSignal;
  onRun?(run: Run): void;
  /** Another process holds this unfinished run, and its lease is awaited. */
  onWait?(run: Run, limitMs: number): void;
}

/** Starts a run, or takes over the pipeline's unfinished one, and works it in this process alone. */
export async function runInForeground(request: ForegroundRun): Promise<Run> {
  const { db } = request.store;
  let run: Run | undefined;
  // A process that was suspended past its lease joins again, and takes its run back.
  while (!run || (!run.finishedAt && !request.signal.aborted)) {
    const { host, stop, leave } = await joinWorkers(request, true);
    request.signal.addEventListener('abort', stop);
    if (request.signal.aborted) stop();
    try {
      if (!run) {
        run = await chooseRun(host, request);
        request.onRun?.(run);
      }
      const claimed = await awaitTurn(host, run.id);
      if (claimed) await executeRun(host, claimed);
    } finally {
      request.signal.removeEventListener('abort', stop);
      await leave();
    }
    run = await getRun(db, run.id);
  }
  // There may be no worker to do these.
  if (!request.signal.aborted && request.mode !== 'verify')
    await dropAbandoned({ store: request.store, env: request.env ?? process.env });
  await sweepLedger(db, request.signal);
  return run;
}

async function chooseRun(host: Host, request: ForegroundRun): Promise<Run> {
  const { pipelineId, mode, options = {}, startedBy } = request;
  const { db } = host.store;
  const unfinished = await awaitRelease(host, request);
  if (unfinished?.mode === 'live' && !unfinished.workerId && unfinished.request !== 'cancel') {
    await unpauseRun(db, unfinished.id);
    return applyVersion(db, unfinished.id, options);
  }
  const { version } = await getPipeline(db, pipelineId);
  const asked = JSON.parse(JSON.stringify(options)) as RunOptions;
  // The checkpoints of another mapping, or of another request, are of no use.
  if (unfinished && (unfinished.version !== version || !isEqual(unfinished.options, asked)))
    await requestCancel(db, unfinished.id);
  return (await createRun(db, { pipelineId, mode, options, startedBy, trigger: 'command', foreground: true })).run;
}

/** The holder of an unfinished run may be a process that has just been killed, whose lease has yet to run out. */
async function awaitRelease(host: Host, { pipelineId, mode, onWait }: ForegroundRun): Promise<Run | undefined> {
  const limitMs = 1.5 * host.timings.leaseMs;
  const announce = once((run: Run) => onWait?.(run, limitMs));
  for (const deadline = Date.now() + limitMs; ; await sleep(POLL_MS)) {
    const run = await findUnfinishedRun(host.store.db, pipelineId, mode);
    if (!run?.workerId || host.stopping.aborted) return run;
    if (Date.now() > deadline) throw heldElsewhere(run);
    announce(run);
  }
}

async function awaitTurn(host: Host, runId: number): Promise<Run | undefined> {
  for (; !host.stopping.aborted; await sleep(POLL_MS)) {
    const claimed = await claimRun(host.store.db, runId, host);
    if (claimed) return claimed;
    const run = await getRun(host.store.db, runId);
    if (run.finishedAt) return undefined;
    if (run.workerId) throw heldElsewhere(run);
  }
}

function heldElsewhere({ id, mode }: Run): IndexloomError {
  return new IndexloomError('conflict', `Another worker is busy with run ${id}, a ${mode} run of this pipeline.`, {
    remedy: 'Wait for it, or stop it in the dashboard.',
  });
}
