import { isEqual } from 'es-toolkit';
import { assertPassed } from '@/lib/model/runs/preflight';
import { continues, readOrigin } from '@/lib/sources/postgres/connection/origin';
import { cursorChecks, keysSinceCursor } from '@/lib/sources/postgres/cursors';
import { currentGeneration, isGeneration, updateGeneration } from '@/lib/store/generations/generations';
import { addPending } from '@/lib/store/generations/pending-keys';
import { cursorsOf, readCursors } from '../cursors';
import { openChannel } from '../deliver/channel';
import { deliverBacklog } from '../deliver/deliver';
import { rejectUnreadable } from '../deliver/rejections';
import { assertFollowable, bindLane, bindPlan, planIndex } from '../generation/bind';
import { guardBacklog } from '../generation/gates';
import { finishSwaps, settleIndex } from '../generation/publish';
import { reviewGeneration } from '../generation/review';
import { runFull } from '../run-full';
import { inspectIndex } from '../run/call-engine';
import { whileHeld, type Job } from '../run/job';
import { describeLane, type Lane } from '../run/lane';

/** Makes the rows whose cursor has advanced pending, and delivers them. With nothing to go on from, it loads. */
export async function runIncremental(job: Job, lane: Lane): Promise<void> {
  await job.enter(lane, 'preparing');
  await finishSwaps(job, lane);
  const bound = await bindLane(job, lane);
  const existing = await inspectIndex(job, lane);
  const { plan, parts } = planIndex(lane, bound, existing);
  for (const part of parts) {
    assertFollowable(part, 'an incremental run');
    assertPassed(cursorChecks(part.bound));
  }

  const cursors = cursorsOf(parts);
  const current = await currentGeneration(job.db, lane);
  const origin = await readOrigin(job.source);
  const last = current?.cursors ?? {};
  const fieldsOf = ({ entries }: typeof plan): unknown =>
    JSON.parse(JSON.stringify(entries.map((entry) => entry.fields)));
  const usable =
    current?.signature === lane.signature &&
    !current.rebuildReason &&
    (existing !== undefined || !lane.engine.stores) &&
    isEqual(fieldsOf(current.plan), fieldsOf(plan)) &&
    cursors.every(({ name }) => name in last);
  if (!usable || !current.origin || !continues(current.origin, origin)) {
    const lack = usable ? 'from this source, as it is now,' : 'of this mapping';
    await job.log('info', `${describeLane(lane)} has no earlier load ${lack} to go on from, so it is loaded in full.`);
    return runFull(job, lane);
  }
  await reviewGeneration(job, lane, current);

  await job.enter(lane, 'loading');
  const next = await readCursors(job, parts);
  for (const { name, part, route, column } of cursors) {
    const since = {
      column,
      value: last[name] ?? null,
      lookBack: part.bound.entry.lookBack,
      horizon: current.origin.horizon,
    };
    await keysSinceCursor(job.source, route, since, async (keys, unreadable) => {
      job.brake.stopping.throwIfAborted();
      await addPending(job.db, isGeneration(current.id), part.name, keys);
      await rejectUnreadable(job, current, part.name, unreadable);
    });
  }
  // The keys are safely pending, so the cursors can move before they are delivered.
  await whileHeld(job, (tx) => updateGeneration(tx, current.id, { cursors: next, origin }));
  const channel = openChannel(job, lane, current, await bindPlan(job.source, current.plan));
  await guardBacklog(job, channel);
  await deliverBacklog(job, channel);
  await job.enter(lane, 'waiting');
  await settleIndex(job, channel);
}
