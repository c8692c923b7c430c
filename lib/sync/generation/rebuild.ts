import { sameSource } from '@/lib/sources/feed';
import type { Generation } from '@/lib/store/generations/generations';
import { openChannel, type Channel } from '../deliver/channel';
import { deliverBacklog } from '../deliver/deliver';
import { forgetWhatStopped } from '../deliver/rejections';
import { inspectIndex } from '../run/call-engine';
import { logOnce, type Job } from '../run/job';
import { describeLane, type Lane } from '../run/lane';
import { bindPlan, type Part } from './bind';
import { isBuilding, nextStep } from './lifecycle';
import { loadGeneration } from './load';
import { prepareGeneration } from './prepare';
import { finishInterrupted, publishGenerations } from './publish';

/** What a mode adds to a load. A full run adds nothing. */
export interface LoadHooks {
  /** Before anything is changed: throws when the mode cannot work. May give the catalog's fingerprint. */
  admit?(parts: Part[]): Promise<string | undefined>;
  /** The generation exists, and no row has been read for it yet. */
  follow?(generation: Generation, parts: Part[]): Promise<void>;
  /** Returns once whatever a query cannot yet see is certain to come through the log. */
  awaitLog?(): Promise<void>;
  /** Ends the mode's own deliveries to the index's generations. */
  stopWriting?(): Promise<void>;
  /** The hooks of any lane of the group. */
  of?(lane: Lane): LoadHooks;
}

/**
 * Takes the lane's index through the lifecycle, with the rest of its group, until a generation of this run serves it or is
 * held. Called again after any interruption, it goes on where it stopped. It is all that a full run does.
 */
export async function loadIndex(job: Job, lane: Lane, hooks: LoadHooks = {}): Promise<void> {
  const next = nextStep(await finishInterrupted(job, lane), job.run, lane.fits);
  if (next.step === 'serve' || next.step === 'wait') return;
  const loads = new Map<Lane, { channel: Channel; isResumed: boolean }>();
  let token: string | undefined;
  for (const member of await inOrderOfPreparing(job, lane.group)) {
    const own =
      member === lane
        ? next
        : nextStep((await finishInterrupted(job, member)).filter(isBuilding), job.run, member.fits);
    const begun = own.step !== 'prepare' && own.generation.token === (token ?? own.generation.token) && own.generation;
    const resumed = begun && (await isIntact(job, member, begun)) && begun;
    if (resumed) await logOnce(job, 'info', `${describeLane(member)} goes on from its checkpoints.`);
    const { generation, parts }: { generation: Generation; parts: Part[] } = resumed
      ? { generation: resumed, parts: await bindPlan(job.source, resumed.plan) }
      : await prepareGeneration(job, member, hooks.of?.(member) ?? hooks, token);
    token = generation.token;
    loads.set(member, { channel: openChannel(job, member, generation, parts), isResumed: Boolean(resumed) });
  }

  const inOrder = lane.group.map((member) => loads.get(member)!);
  for (const { channel, isResumed } of inOrder) {
    if (channel.generation.state === 'loading') {
      if (isResumed) await forgetWhatStopped(job, channel);
      await loadGeneration(job, channel);
    }
    // The next index's rows may refer to ones that have been added since these were read.
    if (channel.lane !== lane.group.at(-1)) await deliverBacklog(job, channel);
  }
  await publishGenerations(
    job,
    inOrder.map(({ channel }) => channel),
    hooks,
  );
}

/**
 * An index is made after those that it refers to. Clearing goes the other way round, or the engine's cascade would
 * empty an index before its guard had counted it.
 */
async function inOrderOfPreparing(job: Job, group: Lane[]): Promise<Lane[]> {
  const { dataMode, schemaMode } = group[0]!.settings;
  if (group.length === 1 || dataMode !== 'clear' || schemaMode === 'recreate') return group;
  for (const lane of group) if (!(await inspectIndex(job, lane))) return group;
  return group.toReversed();
}

/** Checkpoints are worth nothing once the source is another, or someone has deleted the index that they stand for. */
async function isIntact(job: Job, lane: Lane, { origin, stagingName }: Generation): Promise<boolean> {
  if (origin && !sameSource(origin, await job.source.origin())) return false;
  return !lane.engine.stores || (await inspectIndex(job, lane, stagingName ?? lane.indexName)) !== undefined;
}
