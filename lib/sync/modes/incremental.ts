import { isEqual } from 'es-toolkit';
import type { IndexPlan } from '@/lib/model/engines/definition';
import { assertPassed } from '@/lib/model/runs/preflight';
import { continues } from '@/lib/sources/feed';
import { amendGeneration, isGeneration } from '@/lib/store/generations/generations';
import { addPending } from '@/lib/store/generations/pending-keys';
import { openChannel, refreshAndCount } from '../deliver/channel';
import { deliverBacklog } from '../deliver/deliver';
import { rejectUnreadable } from '../deliver/rejections';
import { assertFollowable, bindPlan, planLane, readCursors } from '../generation/bind';
import { guardBacklog } from '../generation/gates';
import { finishSwaps } from '../generation/publish';
import { loadIndex } from '../generation/rebuild';
import { reviewGeneration } from '../generation/review';
import type { Job } from '../run/job';
import { describeLane, type Lane } from '../run/lane';

/** Makes the rows whose cursor has advanced pending, and delivers them. With nothing to go on from, it loads. */
export async function runIncremental(job: Job, lane: Lane): Promise<void> {
  await job.enter(lane, 'preparing');
  const current = (await finishSwaps(job, lane)).find(({ state }) => state === 'current');
  const { plan, parts, existing } = await planLane(job, lane);
  for (const part of parts) {
    assertFollowable(part, 'an incremental run');
    assertPassed(part.feed.cursors.check());
  }

  const origin = await job.source.origin();
  const last = current?.cursors ?? {};
  const fieldsOf = ({ entries }: IndexPlan): unknown =>
    JSON.parse(JSON.stringify(entries.map((entry) => entry.fields)));
  const usable =
    current &&
    lane.fits(current) &&
    !current.rebuildReason &&
    (existing !== undefined || !lane.engine.stores) &&
    isEqual(fieldsOf(current.plan), fieldsOf(plan)) &&
    parts.every(({ feed }) => feed.cursors.names.every((name) => name in last));
  if (!usable || !current.origin || !continues(current.origin, origin)) {
    const lack = usable ? 'from this source, as it is now,' : 'of this mapping';
    await job.log('info', `${describeLane(lane)} has no earlier load ${lack} to go on from, so it is loaded in full.`);
    return loadIndex(job, lane);
  }

  await reviewGeneration(job, lane, current);
  await job.enter(lane, 'loading');
  const cursors = await readCursors(parts);
  for (const { name, feed } of parts) {
    for await (const { keys, unreadable } of feed.cursors.changedSince(last, current.origin)) {
      job.brake.stopping.throwIfAborted();
      await addPending(job.db, isGeneration(current.id), name, keys);
      await rejectUnreadable(job, current, name, unreadable);
    }
  }
  // The keys are safely pending, so the cursors can move before they are delivered.
  await amendGeneration(job.db, job.run, current.id, { cursors, origin });

  const channel = openChannel(job, lane, current, await bindPlan(job.source, current.plan));
  await guardBacklog(job, channel);
  await deliverBacklog(job, channel);
  await job.enter(lane, 'waiting');
  await refreshAndCount(job, channel);
}
