// All that can be done for an index's version short of loading it: a promotion, a rollback, another look at a held
// release, a change in place, or a swap that must be made again.
import { isKeyless } from '@/lib/model/engines/key-rule';
import { IndexloomError, isFinal } from '@/lib/model/errors';
import { publicWords } from '@/lib/model/monitoring/run-error';
import { sameSource } from '@/lib/sources/feed';
import {
  abandonGenerations,
  amendGeneration,
  currentGeneration,
  generationsOfIndex,
  isGeneration,
  type Generation,
} from '@/lib/store/generations/generations';
import { INDEX_DELETED, markForPass } from '@/lib/store/generations/marks';
import { discardHeld } from '@/lib/store/generations/releases';
import { whileHeld } from '@/lib/store/runs/lifecycle';
import { openChannel, refreshAndCount, type Channel } from '../deliver/channel';
import { deliverBacklog } from '../deliver/deliver';
import { walkAtOnce } from '../patrol/read-back';
import { inspectIndex } from '../run/call-engine';
import type { Job } from '../run/job';
import { describeLane, type Lane } from '../run/lane';
import { rethrowUnlessOwn } from '../run/troubles';
import { adopt } from './adopt';
import { bindPlan } from './bind';
import { allowsLoss } from './gates';
import { currentOf, nextStep, standsBy } from './lifecycle';
import { finishInterrupted, publishGenerations, putInPlace, swapBack } from './publish';
import type { LoadHooks } from './rebuild';
import { assertLoadSparesOthers, setOf } from './references';

/** Takes one such step, and tells whether there was one to take. */
export async function stepRelease(job: Job, lane: Lane, hooks: LoadHooks = {}): Promise<boolean> {
  const generations = await finishInterrupted(job, lane);
  const current = currentOf(generations);
  if (await swapBack(job, lane, current, hooks)) return true;
  const requested = generations.find((one) => standsBy(one) && one.request);
  if (requested) {
    await serveAsRequested(job, lane, requested, hooks);
    return true;
  }

  const held = generations.find(({ state }) => state === 'held');
  if (held) {
    const set = await setOf(job, lane, held);
    if (!set?.every((member) => member.lane.fits(member.generation) && !member.generation.rebuildReason)) {
      const declined = set ? null : await declinedInGroup(job, lane);
      await whileHeld(job.db, job.run, (tx) => discardHeld(tx, held, declined));
      return true;
    }
    const { version, holds } = held.verdict!;
    const isExcused = holds.some(({ gate }) => gate === 'guard') && allowsLoss(job, current);
    // One of a set cannot go ahead alone.
    const isNeeded = set.length === 1 && (!current || current.rebuildReason === INDEX_DELETED);
    if (version === job.run.version && !isExcused && !(isNeeded && !(await inspectIndex(job, lane)))) return false;
    const channels: Channel[] = [];
    for (const member of set) channels.push(await catchUp(job, member.lane, member.generation, hooks));
    await publishGenerations(job, channels, hooks);
    return true;
  }
  if (!current || !(current.request || nextStep(generations, job.run, lane.fits).step === 'prepare')) return false;
  if (!lane.fits(current) && (await adopt(job, lane, current, hooks))) return true;
  if (current.request) await amendGeneration(job.db, job.run, current.id, { request: null });
  return false;
}

/** A user who discards one release of a set has turned down the rest too. */
async function declinedInGroup(job: Job, { group }: Lane): Promise<Generation['declined']> {
  for (const lane of group) {
    const declined = (await currentGeneration(job.db, lane))?.declined;
    if (declined?.version === job.run.version) return declined;
  }
  return null;
}

export async function advanceRelease(job: Job, lane: Lane): Promise<Generation[]> {
  while (await stepRelease(job, lane));
  return generationsOfIndex(job.db, lane);
}

/** A request for one generation is one for its whole set. */
export async function serveAsRequested(job: Job, lane: Lane, generation: Generation, hooks: LoadHooks): Promise<void> {
  const { id, version, request } = generation;
  async function giveUp(fault: string): Promise<never> {
    await whileHeld(job.db, job.run, (tx) => abandonGenerations(tx, isGeneration(id)));
    throw new IndexloomError('index_missing', `Version ${version} of ${describeLane(lane)} ${fault}.`, {
      remedy: 'It has to be built again: start a release run, or apply the version to live sync.',
    });
  }
  const set =
    (await setOf(job, lane, generation)) ?? (await giveUp('was built together with an index that is no longer kept'));
  try {
    for (const member of set) await assertLoadSparesOthers(job, member.lane);
  } catch (error) {
    // A request that stood would be tried again by every run, ahead of its own work.
    for (const member of isFinal(error) ? set : [])
      await amendGeneration(job.db, job.run, member.generation.id, { request: null });
    throw error;
  }
  const ready = [];
  for (const member of set) {
    if (!(await inspectIndex(job, member.lane, member.generation.stagingName!)))
      await giveUp(
        member.lane === lane
          ? 'has been deleted from the engine'
          : 'needs an index that has been deleted from the engine',
      );
    if (!member.generation.request) await amendGeneration(job.db, job.run, member.generation.id, { request });
    ready.push(await readyToServe(job, member.lane, { ...member.generation, request }, hooks));
  }
  await putInPlace(job, ready, hooks, { isRelease: true });
}

/** If catching up fails, a rollback goes ahead with stale documents. A promotion does so only when the error is final. */
async function readyToServe(
  job: Job,
  lane: Lane,
  generation: Generation,
  hooks: LoadHooks,
): Promise<{ channel: Channel; stale: boolean }> {
  const { id, version, request } = generation;
  let [channel, stale] = [openChannel(job, lane, generation, []), false];
  try {
    channel = await catchUp(job, lane, generation, hooks);
  } catch (error) {
    rethrowUnlessOwn(job, error);
    if (!isFinal(error) && !request?.restoredAs) throw error;
    stale = true;
    const reason = `Its documents are stale, since they could not be brought up to date: ${publicWords(error)}`;
    await markForPass(job.db, isGeneration(id), reason, {
      staleSince: generation.passedAt ?? generation.createdAt,
      replace: true,
    });
    await job.log('warning', `Version ${version} of ${describeLane(lane)} will serve as it stands. ${reason}`);
  }
  await refreshAndCount(job, channel);
  return { channel, stale };
}

/** Whether live sync has captured every change for it, so that its pending keys are all that it lacks. */
export function isFollowedWhole({ run }: Job, { runId, passReason, rebuildReason, unfollowed }: Generation): boolean {
  return run.mode === 'live' && runId === run.id && !passReason && !rebuildReason && unfollowed.length === 0;
}

/** Brings a generation that nothing else is writing up to date. */
export async function catchUp(job: Job, lane: Lane, generation: Generation, hooks: LoadHooks = {}): Promise<Channel> {
  if (generation.origin && !sameSource(generation.origin, await job.source.origin()))
    throw new IndexloomError('other_source', 'The source is not the database that filled it.');
  const channel = openChannel(job, lane, generation, await bindPlan(job.source, generation.plan));
  // Rows with no key cannot be compared.
  if (!isFollowedWhole(job, generation) && !generation.plan.entries.some(isKeyless)) {
    await job.enter(lane, 'comparing');
    await (hooks.of?.(lane) ?? hooks).awaitLog?.();
    await walkAtOnce(job, channel);
  }
  await deliverBacklog(job, channel);
  return channel;
}
