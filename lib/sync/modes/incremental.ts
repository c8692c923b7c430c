import { partition } from 'es-toolkit';
import { patrolMs } from '@/lib/model/definition/pipeline';
import type { Unfollowed } from '@/lib/model/runs/patrol';
import { assertPassed } from '@/lib/model/runs/preflight';
import { continues, sameSource, type Cursors } from '@/lib/sources/feed';
import { amendGeneration, currentGeneration, isGeneration, type Generation } from '@/lib/store/generations/generations';
import { readPatrolState } from '@/lib/store/generations/marks';
import { addPending } from '@/lib/store/generations/pending-keys';
import { addCounts, countRestAsSkipped, expectDocuments } from '@/lib/store/runs/progress';
import { openChannel, refreshAndCount } from '../deliver/channel';
import { deliverBacklog } from '../deliver/deliver';
import { rejectUnreadable } from '../deliver/rejections';
import { assertFollowable, bindPlan, feedsOf, planLane, plansAgree, readCursors, type Part } from '../generation/bind';
import { currentOf, nextStep } from '../generation/lifecycle';
import { loadIndex } from '../generation/rebuild';
import { advanceRelease } from '../generation/release';
import { reviewGeneration } from '../generation/review';
import { testServing } from '../generation/search-tests';
import { compareCounts, recordLook } from '../patrol/look';
import { pass, removeGone, type Walk } from '../patrol/pass';
import { checkDoubts, dutyOf, walkFor, wholeWalk } from '../patrol/read-back';
import { inspectIndex } from '../run/call-engine';
import type { Job } from '../run/job';
import { describeLane, scopeOf, type Lane } from '../run/lane';

/** How many ranges are read side by side. */
const RANGES_AT_ONCE = 3;

/** Makes pending what has changed since the last run, and delivers it. With nothing to go on from, it loads. */
export async function runIncremental(job: Job, lane: Lane): Promise<void> {
  const { db, run } = job;
  await job.enter(lane, 'preparing');
  const generations = await advanceRelease(job, lane);
  const current = currentOf(generations);
  // While a release waits, the index that serves is kept fresh by its own mapping.
  const waits = nextStep(generations, run, lane.fits).step === 'wait';
  const planned =
    waits && current
      ? { plan: current.plan, parts: await bindPlan(job.source, current.plan), existing: await inspectIndex(job, lane) }
      : await planLane(job, lane);
  for (const part of planned.parts) {
    assertFollowable(part, 'an incremental run');
    assertPassed(part.feed.cursors.check());
  }

  const { existing } = planned;
  const origin = await job.source.origin();
  const usable =
    current &&
    (waits || lane.fits(current)) &&
    !current.rebuildReason &&
    (existing || !lane.engine.stores) &&
    plansAgree(current.plan, planned.plan);
  if (!usable || !sameSource(current.origin ?? origin, origin)) {
    const lack = usable ? 'from this source' : 'of this mapping';
    await job.log('info', `${describeLane(lane)} has no earlier load ${lack} to go on from, so it is loaded in full.`);
    await loadIndex(job, lane);
    const loaded = await currentGeneration(db, lane);
    if (loaded?.runId === run.id)
      return amendGeneration(db, run, loaded.id, { unfollowed: await unfollowedByCursors(planned.parts) });
    // The load is held, and the index that serves has yet to be brought up to date.
    return waits ? undefined : runIncremental(job, lane);
  }

  await reviewGeneration(job, lane, current);
  await job.enter(lane, 'loading');
  // The planned feeds have today's cursors, and give the same documents.
  const { parts } = planned;
  const channel = openChannel(job, lane, current, parts);
  const readBackMs = patrolMs(job.pipeline);
  if (existing && readBackMs > 0) {
    await recordLook(job, lane, current, existing);
    await compareCounts(job, lane, current, existing);
    await checkDoubts(job, channel);
  }

  const cursors = await readCursors(parts);
  const began = (await readPatrolState(db, current.id))!;
  const walk: Walk = {
    ...{ channel, began, atOnce: RANGES_AT_ONCE },
    onStep: async () => undefined,
    onExpect: (part, documents) => expectDocuments(db, scopeOf(lane, part), documents),
    onCompared: (part, read) => addCounts(db, scopeOf(lane, part), { read }),
  };
  const last = current.cursors ?? {};
  // After a failover or a restore, a cursor's last value says nothing of what has changed.
  const goesOn = current.origin !== null && continues(current.origin, origin);
  const canGoOn = ({ names }: Cursors): boolean => goesOn && names.length > 0 && names.every((name) => name in last);
  const [byCursor, byPass] = partition(parts, ({ feed }) => canGoOn(feed.cursors));
  const duty = dutyOf(lane, { ...began, unfollowed: [] }, { readBackMs, passMs: 0 });
  if (duty || !began.believed || byCursor.length === 0) await walkFor(job, duty ?? wholeWalk(began), walk);
  else {
    if (byPass.length > 0) await pass(job, walk, byPass);
    for (const part of byCursor) await addChanged(job, current, part);
    await removeGone(job, walk, byCursor);
  }
  // The keys are safely pending, so the cursors can move before they are delivered.
  await amendGeneration(db, run, current.id, { cursors, origin, unfollowed: await unfollowedByCursors(parts) });

  const delivered = await deliverBacklog(job, channel);
  await countRestAsSkipped(db, lane);
  if (delivered) {
    await job.enter(lane, 'waiting');
    const documents = await refreshAndCount(job, channel);
    if (documents !== undefined) await amendGeneration(db, run, current.id, { documents, countedAt: new Date() });
  }
  await testServing(job, lane, current);
}

/** Makes pending the rows whose cursor has advanced, or whose time has come. */
async function addChanged(job: Job, generation: Generation, { name, feed }: Part): Promise<void> {
  for (const cursors of [feed.cursors, await feed.clocks()]) {
    for await (const { keys, unreadable } of cursors.changedSince(generation.cursors ?? {}, generation.origin!)) {
      job.brake.stopping.throwIfAborted();
      await addPending(job.db, isGeneration(generation.id), name, keys);
      await rejectUnreadable(job, generation, name, unreadable);
    }
  }
}

/** An entry with no cursor has none of these, since every run is a pass over it. */
async function unfollowedByCursors(parts: Part[]): Promise<Unfollowed[]> {
  const feeds = feedsOf(parts).filter(({ cursors }) => cursors.names.length > 0);
  return (
    await Promise.all(feeds.map(async (feed) => [...feed.cursors.unfollowed, ...(await feed.unfollowed())]))
  ).flat();
}
