import { unlessFinal } from '@/lib/model/errors';
import { Interruption } from '@/lib/model/runs/interruption';
import { sameSource } from '@/lib/sources/feed';
import { amendGeneration, isGeneration, type Generation } from '@/lib/store/generations/generations';
import { markForPass } from '@/lib/store/generations/marks';
import { whileHeld } from '@/lib/store/runs/lifecycle';
import { isStoreOutage } from '@/lib/store/store';
import { openChannel, writeTargetOf } from '@/lib/sync/deliver/channel';
import { assertFollowable, bindPlan, feedsOf, planLane, plansAgree } from '@/lib/sync/generation/bind';
import { assertMayLoad, guardBacklog } from '@/lib/sync/generation/gates';
import { inspectIndex } from '@/lib/sync/run/call-engine';
import type { Job } from '@/lib/sync/run/job';
import type { Lane } from '@/lib/sync/run/lane';
import { follow } from './capture';
import type { Live } from './run-live';

/** Whether the run has yet to follow it as the catalog is now. */
export function needsAttaching({ run }: Job, { following }: Live, { id, runId, rebuildReason }: Generation): boolean {
  return !rebuildReason && (runId !== run.id || following.get(id)?.catalogChange !== undefined);
}

/**
 * Follows a generation that is already loaded, and has a pass bring it up to date: one that an earlier run left, or one
 * under which the catalog has changed. False when a pass would not do, so that it can only be rebuilt. It throws
 * where the log cannot follow it.
 */
export async function attach(
  job: Job,
  live: Live,
  lane: Lane,
  generation: Generation,
  stopDelivery?: () => Promise<void>,
): Promise<boolean> {
  const { db, run } = job;
  const isOwn = generation.runId === run.id;
  // Whoever reads a destination that keeps nothing expects a new run to begin with every document.
  if (!isOwn && !(lane.engine.stores && generation.origin && sameSource(generation.origin, await job.source.origin())))
    return false;
  const serves = generation.state === 'current';
  const existing = await inspectIndex(job, lane, writeTargetOf(generation).name);
  if (lane.engine.stores && !existing) return false;
  if (serves && lane.fits(generation)) {
    const planned = await planLane(job, lane).catch(unlessFinal);
    if (!planned || !plansAgree(planned.plan, generation.plan)) return false;
  }
  const parts = await bindPlan(job.source, generation.plan);
  if (!isOwn) for (const part of parts) assertFollowable(part, 'live sync');
  if (!isOwn && serves) {
    await assertMayLoad(job, lane, existing, true);
    await guardBacklog(job, openChannel(job, lane, generation, parts));
  }
  const fingerprint = await live.log.admit(feedsOf(parts), { lenient: isOwn });
  await stopDelivery?.();
  const change = { runId: run.id, fingerprint, ...(!isOwn && run.options.allowShrink && { loss: 'allowed' as const }) };
  await whileHeld(db, run, async (tx) => {
    await amendGeneration(tx, run, generation.id, change);
    await markForPass(
      tx,
      isGeneration(generation.id),
      'Live sync has started, and the source may have changed since the last run.',
    );
  });
  await follow(live, { ...generation, ...change }, parts).catch((error: unknown) => {
    // The next stretch of work follows every generation of the run before it reads the log.
    throw isStoreOutage(error) ? error : new Interruption('restart');
  });
  return true;
}
