import { generationsOfRun } from '@/lib/store/generations';
import { offerRanges } from '@/lib/store/queue';
import { getRun } from '@/lib/store/run-control';
import type { Host } from './host';
import { Brake } from './interruption';
import { withJob } from './job';
import { laneOf } from './lane';
import { loadFreeRanges } from './load/load-ranges';
import { bindPlan } from './plan-index';
import { watchRun } from './watch-run';

/**
 * Loads ranges of a run that another worker holds, until none is free. A range that fails here is given back, and the
 * holder meets the same failure and reports it.
 */
export async function helpLoad(host: Host, runId: number): Promise<void> {
  const { db } = host.store;
  const run = await getRun(db, runId);
  if (run.finishedAt || run.request) return;
  const brake = new Brake().follow(host.stopping);
  watchRun(brake, async () => {
    const now = await getRun(db, runId);
    if (now.finishedAt || now.request === 'cancel') return 'cancel';
    return now.request || now.version !== run.version ? 'restart' : undefined;
  });
  try {
    await offerRanges(db);
    await withJob(host, run, brake, async (job) => {
      for (const generation of await generationsOfRun(db, runId)) {
        const lane = laneOf(job.lanes, generation);
        if (generation.state !== 'loading' || lane?.signature !== generation.signature) continue;
        // This worker's variables may lead it to another database than the holder's do.
        if (generation.origin && generation.origin.database !== (await job.source.identify()).database) continue;
        await loadFreeRanges(job, lane, generation, await bindPlan(job.source, generation.plan), true);
      }
    });
  } catch (error) {
    if (!brake.stopping.aborted) throw error;
  } finally {
    brake.release();
  }
}
