import { eq } from 'drizzle-orm';
import { backoffMs, pause } from '@/lib/destinations/with-retries';
import { toReport } from '@/lib/model/errors';
import { Interruption } from '@/lib/model/runs/interruption';
import { releaseStream } from '@/lib/sources/open-source';
import {
  abandonGenerations,
  closeGenerationsOfRun,
  generationsOfRun,
  unfinishedOf,
} from '@/lib/store/generations/generations';
import { findStream } from '@/lib/store/generations/streams';
import { findUnfinishedRun, type Run } from '@/lib/store/runs/control';
import {
  finishRun,
  readHeldRun,
  reportStatus,
  whileHeldIfGiven,
  type Lease,
  type Outcome,
} from '@/lib/store/runs/lifecycle';
import { logEvent } from '@/lib/store/runs/log';
import { runs } from '@/lib/store/schema/runs';
import { isStoreOutage, type StoreContext } from '@/lib/store/store';
import { dropGenerations } from '@/lib/sync/generation/drop';
import type { Host } from '@/lib/sync/run/host';

const RETRY = 5;

/**
 * Ends a pipeline's live sync, for its worker or for any process that does not wait for one. The source is released
 * first: if that fails, this throws and nothing has changed, unless `force` says to leave the slot behind.
 * A worker gives its `lease`. A user's request to stop needs none.
 */
export async function endLive(
  context: StoreContext,
  pipelineId: string,
  runId: number | undefined,
  { force = false, lease, ...outcome }: Outcome & { force?: boolean; lease?: Lease },
): Promise<void> {
  const { db } = context.store;
  const stream = await findStream(db, pipelineId);
  // Asked second, since a stream that was found after this run had ended may be the next run's.
  if ((await findUnfinishedRun(db, pipelineId, 'live'))?.id !== runId) return;
  if (lease && !(await readHeldRun(db, lease))) return;
  const release = stream && (await releaseStream(context, stream, { force, lease }));
  if (runId === undefined) return;

  if (release) await logEvent(db, runId, release.released ? 'info' : 'warning', release.message);
  // One that cannot be dropped now is left to the workers' chores.
  const abandoned = await whileHeldIfGiven(db, lease, (tx) => abandonGenerations(tx, unfinishedOf(runId)));
  await dropGenerations(context, abandoned);
  await whileHeldIfGiven(db, lease, async (tx) => {
    if (await finishRun(tx, eq(runs.id, runId), outcome)) await closeGenerationsOfRun(tx, runId);
  });
}

/**
 * For the run's worker. The run stays, degraded, while its slot cannot be released, since that would hold WAL unseen.
 * It also stays when a mistake in a later version or connection has failed a run that has indexes to keep.
 */
export async function endUnlessNeeded(host: Host, run: Run, outcome: Outcome): Promise<void> {
  const { db } = host.store;
  let { error } = outcome;
  const serving = (await generationsOfRun(db, run.id)).some(({ state }) => state === 'current');
  try {
    if (outcome.status === 'stopped' || !serving)
      return await endLive(host, run.pipelineId, run.id, { ...outcome, lease: run });
  } catch (cause) {
    if (cause instanceof Interruption) return;
    if (isStoreOutage(cause)) throw cause;
    error = toReport(cause);
  }
  await reportStatus(db, run, { status: 'degraded', error });
  await pause(backoffMs(RETRY), host.stopping).catch(() => undefined);
}
