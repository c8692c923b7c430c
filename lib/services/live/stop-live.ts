import { pause } from '@/lib/destinations/with-retries';
import type { ResolvedConnection } from '@/lib/model/connection';
import { toReport } from '@/lib/model/errors';
import { releaseReplication } from '@/lib/postgres/replication/slot';
import { openSource } from '@/lib/postgres/source';
import { loadConnection } from '@/lib/store/connections';
import { settleGenerationsOfRun } from '@/lib/store/generations';
import { findUnfinishedRun, getRun, requestCancel } from '@/lib/store/run-control';
import { finishRun } from '@/lib/store/run-lease';
import { logEvent } from '@/lib/store/run-log';
import type { Store } from '@/lib/store/store';
import { findStream, forgetStream, type Stream } from '@/lib/store/streams';

/** How long the run's worker gets to stop it, before this process does. */
const PATIENCE_MS = 8000;

/**
 * Stops the pipeline's live run and drops its slot and publication, with or without a worker. When the source cannot
 * be reached it throws and the run stays unfinished, unless `force` says to leave the slot behind.
 */
export async function stopLive(store: Store, pipelineId: string, { force = false } = {}): Promise<void> {
  const { db } = store;
  let run = await findUnfinishedRun(db, pipelineId, 'live');
  if (run) run = await requestCancel(db, run.id);
  for (const deadline = Date.now() + PATIENCE_MS; run?.workerId && !run.finishedAt && Date.now() < deadline;) {
    await pause(50);
    run = await getRun(db, run.id);
  }

  const stream = await findStream(db, pipelineId);
  if (stream) {
    const message = await release(store, stream).catch((error: unknown) => {
      if (!force) throw error;
      return `${toReport(error).message} Drop the slot yourself: select pg_drop_replication_slot('${stream.slot}');`;
    });
    await forgetStream(db, pipelineId);
    if (run) await logEvent(db, run.id, 'info', message);
  }
  if (!run) return;
  await settleGenerationsOfRun(db, run.id);
  await finishRun(db, run.id, { status: 'stopped' });
}

async function release(store: Store, stream: Stream): Promise<string> {
  const connection = (await loadConnection(store, stream.sourceId)) as ResolvedConnection<'postgres'>;
  const source = openSource(connection, { purpose: 'release' });
  return releaseReplication(source, stream).finally(() => source.close());
}
