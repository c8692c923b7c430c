import { isEqual } from 'es-toolkit';
import { backoffMs, pause } from '@/lib/destinations/with-retries';
import { IndexloomError, toReport } from '@/lib/model/errors';
import type { RunMode } from '@/lib/model/run';
import { isStoreOutage } from '@/lib/store/outage';
import type { Run } from '@/lib/store/run-control';
import { finishRun, readHeldRun, type Outcome } from '@/lib/store/run-lease';
import { logFailure } from '@/lib/store/run-log';
import type { Host } from './host';
import { Brake, Interruption } from './interruption';
import { withJob, type Job } from './job';
import { endLive } from './live/end-live';
import { runLive } from './live/run-live';
import { runFull } from './run-full';
import { runIncremental } from './run-incremental';
import { runLanes } from './run-lanes';
import { runRepair } from './verify/run-repair';
import { runVerify } from './verify/run-verify';
import { watchRun } from './watch-run';

const MODES: Record<RunMode, (job: Job, inherited: boolean) => Promise<Outcome>> = {
  full: (job) => runLanes(job, runFull),
  incremental: (job) => runLanes(job, runIncremental),
  verify: (job) => runLanes(job, runVerify),
  repair: (job) => runLanes(job, runRepair),
  live: runLive,
};

/**
 * Works a run that this worker has claimed, until it ends or the worker must let go of it. Every stretch starts from
 * what is stored, so an outage of the app's database, a pause and a new version are all handled by starting another.
 */
export async function executeRun(host: Host, claimed: Run): Promise<void> {
  let inherited = claimed.attempt > 1;
  for (let outages = 0; !host.stopping.aborted;) {
    try {
      const run = await readHeldRun(host.store.db, claimed);
      if (!run) return;
      const outcome =
        run.request === 'cancel'
          ? ({ status: run.mode === 'live' ? 'stopped' : 'cancelled' } as const)
          : await work(host, run, inherited);
      if (outcome && (run.mode !== 'live' || (await endLive(host, run, outcome))))
        return await finishRun(host.store.db, run, outcome);
      [outages, inherited] = [0, false];
    } catch (error) {
      if (!isStoreOutage(error)) throw error;
      inherited = true;
      host.warn(`Run ${claimed.id} waits for the app's database`, error);
      await pause(backoffMs(Math.min(++outages, 4)), host.stopping).catch(() => undefined);
    }
  }
}

/** Gives no outcome when the stretch was interrupted. `inherited` says that the one before may not have ended cleanly. */
async function work(host: Host, run: Run, inherited: boolean): Promise<Outcome | undefined> {
  const brake = new Brake().follow(host.stopping);
  watchRun(brake, async () => {
    const now = await readHeldRun(host.store.db, run);
    if (!now) return 'lost';
    if (now.request === 'cancel') return 'cancel';
    return isEqual([now.request, now.version, now.options], [run.request, run.version, run.options])
      ? undefined
      : 'restart';
  });
  try {
    return await withJob(host, run, brake, (job) => MODES[run.mode](job, inherited));
  } catch (error) {
    if (brake.stopping.aborted || error instanceof Interruption) return undefined;
    if (isStoreOutage(error)) throw error;
    if (!(error instanceof IndexloomError)) host.warn(`Run ${run.id} met an unexpected error`, error);
    await logFailure(host.store.db, run.id, 'error', error);
    return { status: 'failed', error: toReport(error) };
  } finally {
    brake.release();
  }
}
