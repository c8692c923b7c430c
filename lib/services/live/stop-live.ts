import { pause } from '@/lib/destinations/with-retries';
import { assertReleasable } from '@/lib/sources/open-source';
import { findStream } from '@/lib/store/generations/streams';
import { findUnfinishedRun, getRun, requestCancel, withdrawCancel } from '@/lib/store/runs/control';
import type { Store } from '@/lib/store/store';
import { endLive } from '@/lib/sync/modes/live/end-live';

/** How long the run's worker gets to stop it, before this process does. */
const PATIENCE_MS = 8000;

/**
 * Stops the pipeline's live run and drops its slot and publication, with or without a worker. When the source cannot
 * be reached it throws and the run carries on, unless `force` says to leave the slot behind.
 */
export async function stopLive(store: Store, pipelineId: string, { force = false } = {}): Promise<void> {
  const { db } = store;
  const context = { store, env: process.env };
  const [live, known] = [await findUnfinishedRun(db, pipelineId, 'live'), await findStream(db, pipelineId)];
  // Tried first, so that a stop which cannot work does not interrupt the run.
  if (known && !force) await assertReleasable(context, known);

  let run = live && (await requestCancel(db, live.id));
  for (const deadline = Date.now() + PATIENCE_MS; run?.workerId && !run.finishedAt && Date.now() < deadline;) {
    await pause(50);
    run = await getRun(db, run.id);
  }
  await endLive(context, pipelineId, live?.id, { status: 'stopped', force }).catch(async (error: unknown) => {
    if (live) await withdrawCancel(db, live);
    throw error;
  });
}
