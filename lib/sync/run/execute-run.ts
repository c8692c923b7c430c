import { isEqual } from 'es-toolkit';
import { backoffMs, pause } from '@/lib/destinations/with-retries';
import { IndexloomError, toReport } from '@/lib/model/errors';
import { Interruption } from '@/lib/model/runs/interruption';
import type { RunMode } from '@/lib/model/runs/run';
import { generationsOfRun } from '@/lib/store/generations/generations';
import { getRun, type Run } from '@/lib/store/runs/control';
import { expectLateWrites } from '@/lib/store/runs/late-writes';
import { finishRun, held, readHeldRun, type Outcome } from '@/lib/store/runs/lifecycle';
import { logFailure } from '@/lib/store/runs/log';
import { offerRanges } from '@/lib/store/runs/queue';
import { isStoreOutage } from '@/lib/store/store';
import { bindPlan } from '../generation/bind';
import { loadFreeRanges } from '../generation/load';
import { loadIndex } from '../generation/rebuild';
import { runIncremental } from '../modes/incremental';
import { endUnlessNeeded } from '../modes/live/end-live';
import { runLive } from '../modes/live/run-live';
import { runRelease } from '../modes/release';
import { runRepair } from '../modes/verify/run-repair';
import { runVerify } from '../modes/verify/run-verify';
import { Brake } from './brake';
import type { Host } from './host';
import { withJob, type Job } from './job';
import { laneOf } from './lane';
import { runLanes } from './run-lanes';

const MODES: Record<RunMode, (job: Job) => Promise<Outcome>> = {
  full: (job) => runLanes(job, loadIndex),
  incremental: (job) => runLanes(job, runIncremental),
  verify: (job) => runLanes(job, runVerify),
  repair: (job) => runLanes(job, runRepair),
  release: (job) => runLanes(job, runRelease),
  live: runLive,
};

/**
 * Works a run that this worker has claimed, until it ends or the worker must let go of it. Every stretch starts from
 * what is stored, so an outage of the app's database, a pause and a new version are all handled by starting another.
 */
export async function executeRun(host: Host, claimed: Run): Promise<void> {
  for (let outages = 0; !host.stopping.aborted;) {
    try {
      const run = await readHeldRun(host.store.db, claimed);
      if (!run) return;
      if (outages > 0) await expectLateWrites(host.store.db, run, host.timings.marginMs);
      const outcome =
        run.request === 'cancel'
          ? ({ status: run.mode === 'live' ? 'stopped' : 'cancelled' } as const)
          : await work(host, run);
      if (outcome && run.mode !== 'live') await finishRun(host.store.db, held(run), outcome);
      else if (outcome) await endUnlessNeeded(host, run, outcome);
      outages = 0;
    } catch (error) {
      if (!isStoreOutage(error)) throw error;
      host.warn(`Run ${claimed.id} waits for the app's database`, error);
      await pause(backoffMs(Math.min(++outages, 4)), host.stopping).catch(() => undefined);
    }
  }
}

/** Gives no outcome when the stretch was interrupted. */
async function work(host: Host, run: Run): Promise<Outcome | undefined> {
  const brake = new Brake().follow(host.stopping);
  watchRun(host, brake, async () => {
    const now = await readHeldRun(host.store.db, run);
    if (!now) return 'lost';
    if (now.request === 'cancel') return 'cancel';
    return isEqual([now.request, now.version, now.options], [run.request, run.version, run.options])
      ? undefined
      : 'restart';
  });
  try {
    return await withJob(host, run, brake, MODES[run.mode]);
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

/**
 * Loads ranges of a run that another worker holds, until none is free. A range that fails here is given back, and the
 * holder meets the same failure and reports it.
 */
export async function helpLoad(host: Host, runId: number): Promise<void> {
  const { db } = host.store;
  const run = await getRun(db, runId);
  if (run.finishedAt || run.request) return;
  const brake = new Brake().follow(host.stopping);
  watchRun(host, brake, async () => {
    const now = await getRun(db, runId);
    if (now.finishedAt || now.request === 'cancel') return 'cancel';
    return now.request || now.version !== run.version ? 'restart' : undefined;
  });
  try {
    await offerRanges(db);
    await withJob(host, run, brake, async (job) => {
      for (const generation of await generationsOfRun(db, runId)) {
        const lane = laneOf(job.lanes, generation);
        if (generation.state !== 'loading' || !lane?.fits(generation)) continue;
        // This worker's variables may lead it to another database than the holder's do.
        if (generation.origin && generation.origin.database !== (await job.source.origin()).database) continue;
        await loadFreeRanges(job, lane, generation, await bindPlan(job.source, generation.plan), true);
      }
    });
  } catch (error) {
    if (!brake.stopping.aborted) throw error;
  } finally {
    brake.release();
  }
}

/** Applies the brake when `look` finds a reason to, for as long as the work goes on. A look that fails finds none. */
function watchRun(host: Host, brake: Brake, look: () => Promise<Interruption['kind'] | undefined>): void {
  async function watch(): Promise<never> {
    for (;;) {
      await pause(host.timings.requestPollMs, brake.aborted);
      const kind = await look().catch(() => undefined);
      if (kind) brake.stop(new Interruption(kind));
    }
  }
  watch().catch(() => undefined);
}
