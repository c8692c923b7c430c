import type { TaskList } from 'graphile-worker';
import { z } from 'zod';
import { positiveSetting } from '@/lib/model/connections/resolve';
import { getRun } from '@/lib/store/runs/control';
import { claimRun } from '@/lib/store/runs/lifecycle';
import { fewestLiveRuns } from '@/lib/store/runs/workers';
import { executeRun, helpLoad } from '@/lib/sync/run/execute-run';
import type { Host } from '@/lib/sync/run/host';
import { log, warn } from './log';

const DEFAULT_BATCH_RUNS = 4;

const payloadSchema = z.object({ runId: z.int() });

export interface Tasks {
  taskList: TaskList;
  /** The flags of the jobs that this worker leaves to others for now. */
  forbiddenFlags(): Promise<string[]>;
  /** Resolves when all work has ended. */
  idle(): Promise<void>;
}

/** A job only starts work and returns, so no run, however long, keeps a slot of the queue. */
export function createTasks(host: Host): Tasks {
  const { db } = host.store;
  const batchLimit = positiveSetting(host.env, 'INDEXLOOM_WORKER_CONCURRENCY', DEFAULT_BATCH_RUNS);
  const active = new Map<Promise<void>, { runId: number; role: 'batch' | 'live' | 'helper' }>();
  const count = (...roles: string[]): number => [...active.values()].filter(({ role }) => roles.includes(role)).length;

  function start(runId: number, role: 'batch' | 'live' | 'helper', work: Promise<void>): void {
    log.info({ runId, role }, 'Working on a run');
    const ended: Promise<void> = work
      .then(() => getRun(db, runId))
      .then(({ pipelineId, mode, status, error }) =>
        log.info({ runId, role, pipelineId, mode, status, code: error?.code }, 'Left a run'),
      )
      .catch((error: unknown) => warn(`Work on run ${runId} ended early`, error))
      .finally(() => active.delete(ended));
    active.set(ended, { runId, role });
  }

  const claiming = new Set<number>();
  async function takeRun(runId: number): Promise<void> {
    const held =
      claiming.has(runId) || [...active.values()].some((work) => work.runId === runId && work.role !== 'helper');
    if (held || host.stopping.aborted) return;
    claiming.add(runId);
    const run = await claimRun(db, runId, host).finally(() => claiming.delete(runId));
    if (run) start(runId, run.mode === 'live' ? 'live' : 'batch', executeRun(host, run));
  }

  return {
    taskList: {
      // A run that could not be taken is offered again shortly.
      run: (payload) =>
        takeRun(payloadSchema.parse(payload).runId).catch((error: unknown) => warn('Could not take a run', error)),
      ranges(payload) {
        const { runId } = payloadSchema.parse(payload);
        if (!host.stopping.aborted) start(runId, 'helper', helpLoad(host, runId));
      },
    },
    async forbiddenFlags() {
      const flags = [...active.values()].map(({ runId }) => `run:${runId}`);
      if (count('batch', 'helper') >= batchLimit) flags.push('batch');
      if (count('live') > 0 && count('live') > (await fewestLiveRuns(db, host.timings.leaseMs))) flags.push('live');
      return flags;
    },
    async idle() {
      while (active.size > 0) await Promise.all(active.keys());
    },
  };
}
