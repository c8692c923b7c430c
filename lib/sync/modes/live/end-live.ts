import { backoffMs, pause } from '@/lib/destinations/with-retries';
import { toReport } from '@/lib/model/errors';
import { releaseStream } from '@/lib/sources/postgres/slots/release-stream';
import { closeGenerationsOfRun, generationsOfRun } from '@/lib/store/generations/generations';
import { findStream } from '@/lib/store/generations/streams';
import type { Run } from '@/lib/store/runs/control';
import { setLiveStatus, type Outcome } from '@/lib/store/runs/lifecycle';
import { logEvent } from '@/lib/store/runs/log';
import { isStoreOutage } from '@/lib/store/store';
import { Brake } from '@/lib/sync/run/brake';
import type { Host } from '@/lib/sync/run/host';
import { withJob } from '@/lib/sync/run/job';
import { laneOf } from '@/lib/sync/run/lane';

const RETRY = 5;

/**
 * Whether the run may end with this outcome. It may not while its slot is still in the source, where it would hold
 * WAL unseen; nor may a mistake in a later version or connection end a run that has indexes to keep.
 */
export async function endLive(host: Host, run: Run, outcome: Outcome): Promise<boolean> {
  const { db } = host.store;
  let { error } = outcome;
  const serving = (await generationsOfRun(db, run.id)).some(({ state }) => state === 'current');
  try {
    if (outcome.status === 'stopped' || !serving) {
      const stream = await findStream(db, run.pipelineId);
      if (stream) {
        const { released, message } = await releaseStream(host, stream);
        await logEvent(db, run.id, released ? 'info' : 'warning', message);
      }
      await dropUnfinished(host, run);
      await closeGenerationsOfRun(db, run.id);
      return true;
    }
  } catch (cause) {
    if (isStoreOutage(cause)) throw cause;
    error = toReport(cause);
  }
  await setLiveStatus(db, run, { status: 'degraded', error });
  await pause(backoffMs(RETRY), host.stopping).catch(() => undefined);
  return false;
}

/** Where that cannot be done now, the next load of the index does it. */
async function dropUnfinished(host: Host, run: Run): Promise<void> {
  const generations = await generationsOfRun(host.store.db, run.id);
  const staged = generations.filter(
    ({ state, stagingName }) => stagingName && state !== 'current' && state !== 'swapping',
  );
  if (staged.length === 0) return;
  await withJob(host, run, new Brake(), async ({ lanes }) => {
    for (const generation of staged) await laneOf(lanes, generation)?.writer.dropLeftovers(generation.indexName, []);
  }).catch((error: unknown) => host.warn(`Run ${run.id} left a staging index behind`, error));
}
