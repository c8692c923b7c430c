import { isEqual } from 'es-toolkit';
import { cursorChecks } from '@/lib/postgres/replication/cursor-checks';
import { keysSinceCursor } from '@/lib/postgres/replication/cursor-reads';
import { assertPassed } from '@/lib/postgres/replication/check-results';
import { generationsOfIndex, isGeneration, updateGeneration } from '@/lib/store/generations';
import { addPending } from '@/lib/store/pending-keys';
import { inspectIndex } from './call-engine';
import { openChannel } from './channel';
import { cursorsOf, readCursors } from './cursors';
import { deliverBacklog } from './deliver/deliver';
import { whileHeld, type Job } from './job';
import { describeLane, type Lane } from './lane';
import { finishSwaps, settleIndex } from './load/publish-generation';
import { assertFollowable, bindLane, bindPlan, planIndex } from './plan-index';
import { runFull } from './run-full';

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
  const current = (await generationsOfIndex(job.db, lane)).find((generation) => generation.state === 'current');
  const last = current?.cursors ?? {};
  const fieldsOf = ({ entries }: typeof plan): unknown =>
    JSON.parse(JSON.stringify(entries.map((entry) => entry.fields)));
  const usable =
    current?.signature === lane.signature &&
    !current.rebuildReason &&
    (existing !== undefined || !lane.engine.stores) &&
    isEqual(fieldsOf(current.plan), fieldsOf(plan)) &&
    cursors.every(({ name }) => name in last);
  if (!usable) {
    await job.log(
      'info',
      `${describeLane(lane)} has no earlier load of this mapping to go on from, so it is loaded in full.`,
    );
    return runFull(job, lane);
  }

  await job.enter(lane, 'loading');
  const next = await readCursors(job, parts);
  for (const { name, part, route, column } of cursors) {
    const since = { column, value: last[name] ?? null, lookBack: part.bound.entry.lookBack };
    await keysSinceCursor(job.source, route, since, async (keys) => {
      job.brake.stopping.throwIfAborted();
      await addPending(job.db, isGeneration(current.id), part.name, keys);
    });
  }
  // The keys are safely pending, so the cursors can move before they are delivered.
  await whileHeld(job, (tx) => updateGeneration(tx, current.id, { cursors: next }));
  const channel = openChannel(job, lane, current, await bindPlan(job.source, current.plan));
  await deliverBacklog(job, channel);
  await job.enter(lane, 'waiting');
  await settleIndex(job, channel);
}
