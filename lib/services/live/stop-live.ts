import { pause } from '@/lib/destinations/with-retries';
import { PassingError } from '@/lib/model/errors';
import { atSlot } from '@/lib/sources/postgres/slots/reach-slot';
import { releaseStream } from '@/lib/sources/postgres/slots/release-stream';
import { closeGenerationsOfRun } from '@/lib/store/generations/generations';
import { findStream } from '@/lib/store/generations/streams';
import { findUnfinishedRun, getRun, requestCancel, withdrawCancel } from '@/lib/store/runs/control';
import { finishRun } from '@/lib/store/runs/lifecycle';
import { logEvent } from '@/lib/store/runs/log';
import type { Store } from '@/lib/store/store';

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
  if (known && !force) await atSlot(context, known, async () => undefined).catch(unlessTheWorkerMayReach);

  let run = live && (await requestCancel(db, live.id));
  for (const deadline = Date.now() + PATIENCE_MS; run?.workerId && !run.finishedAt && Date.now() < deadline;) {
    await pause(50);
    run = await getRun(db, run.id);
  }
  const stream = await findStream(db, pipelineId);
  if (stream) {
    const { released, message } = await releaseStream(context, stream, { force }).catch(async (error: unknown) => {
      if (live) await withdrawCancel(db, live);
      throw error;
    });
    if (run) await logEvent(db, run.id, released ? 'info' : 'warning', message);
  }
  if (!run || (await getRun(db, run.id)).finishedAt) return;
  await closeGenerationsOfRun(db, run.id);
  await finishRun(db, run.id, { status: 'stopped' });
}

/** The worker may have variables that this process lacks, and a slot that has been moved away from is no obstacle. */
function unlessTheWorkerMayReach(error: unknown): void {
  if (error instanceof PassingError) throw error;
}
