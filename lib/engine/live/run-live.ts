import pLimit from 'p-limit';
import { assertPassed } from '@/lib/postgres/replication/check-results';
import { publicationName, slotName } from '@/lib/postgres/replication/names';
import { preflight, publishEntries } from '@/lib/postgres/replication/preflight';
import { watchesOf } from '@/lib/postgres/replication/watches';
import { openSource } from '@/lib/postgres/source';
import { deleteGeneration, generationsOfRun, markForRebuild, markUnsure } from '@/lib/store/generations';
import { pendingWatermark } from '@/lib/store/pending-keys';
import { findStream, recordStream, type Stream } from '@/lib/store/streams';
import { lateWriteMs } from '../channel';
import { isFinal, logLine } from '../failures';
import { together, whileHeld, type Job } from '../job';
import { chosenLanes, laneOf, type Lane } from '../lane';
import { bindLane, bindPlan } from '../plan-index';
import { declareLanes, takeTurns } from '../run-lanes';
import { capture } from './capture';
import { releaseStream } from './end-live';
import { keepLane } from './keep-lane';
import { Following, type Live } from './live';
import { measure, oversee } from './oversee';
import { Troubles } from './troubles';

/** Ends only by throwing: when it is interrupted, or when it cannot start. */
export async function runLive(job: Job, inherited: boolean): Promise<never> {
  const lanes = chosenLanes(job.lanes, job.run);
  await declareLanes(job, lanes);
  const troubles = new Troubles(job);
  const source = openSource(job.sourceConnection, { purpose: `capture ${job.run.id}`, maxConnections: 2 });
  try {
    const live = await untilStarted(job, troubles, async (): Promise<Live> => {
      const stream = await claimStream(job, lanes);
      const capture = { streaming: false };
      const started = {
        stream,
        source,
        troubles,
        capture,
        following: new Following(),
        inTurn: takeTurns(lanes),
        alone: pLimit(1),
      };
      await resumeFollowing(job, started, lanes, inherited);
      return started;
    });
    await troubles.show();

    // A run none of whose indexes can be loaded has failed. Once one has been, nothing but a user ends it.
    const hopeless = new Set<Lane>();
    const keep = (lane: Lane) => (inner: Job) =>
      keepLane(inner, live, lane, (error) => {
        if (!isFinal(error)) hopeless.delete(lane);
        else if (hopeless.add(lane).size === lanes.length && !hasServed) throw error;
      });
    const hasServed = (await generationsOfRun(job.db, job.run.id)).some(
      ({ state, sweep }) => state === 'current' || sweep,
    );
    const loops = [capture, oversee, measure].map((loop) => (inner: Job) => loop(inner, live));
    await together(job, [...loops, ...(job.run.request === 'pause' ? [] : lanes.map(keep))]);
    throw new Error('The loops of a live run never return.');
  } finally {
    await source.close();
  }
}

/** A first start that is refused fails the run. A run that already has a slot keeps trying, whatever is wrong. */
async function untilStarted(job: Job, troubles: Troubles, start: () => Promise<Live>): Promise<Live> {
  const activity = { name: 'The start' };
  for (;;) {
    try {
      const live = await start();
      await troubles.clear(activity);
      return live;
    } catch (error) {
      if (isFinal(error) && (await generationsOfRun(job.db, job.run.id)).length === 0) throw error;
      await troubles.endure(job, activity, error);
    }
  }
}

async function claimStream(job: Job, lanes: Lane[]): Promise<Stream> {
  const { pipelineId } = job.run;
  const sourceId = job.connectionIds[job.pipeline.source] as string;
  const known = await findStream(job.db, pipelineId);
  if (known?.sourceId === sourceId) return known;

  const entries = (await Promise.all(lanes.map((lane) => bindLane(job, lane)))).flat();
  const names = { slot: slotName(pipelineId), publication: publicationName(job.pipeline.name) };
  const checks = await preflight(job.source, entries, names);
  assertPassed(checks);
  for (const { status, message } of checks) if (status === 'warning') await job.log('warning', message);
  if (known) await releaseStream(job.host, job.run, known);
  const stream = await whileHeld(job, (tx) => recordStream(tx, { pipelineId, sourceId, ...names }));
  await publishEntries(job.source, entries, stream.publication);
  return stream;
}

/** Every generation must be followed before the stream is read, or its changes would be acknowledged unseen. */
async function resumeFollowing(
  job: Job,
  { source, stream, following }: Live,
  lanes: Lane[],
  inherited: boolean,
): Promise<void> {
  for (const generation of await generationsOfRun(job.db, job.run.id)) {
    try {
      const entries = (await bindPlan(source, generation.plan)).map((part) => part.bound);
      following.add(generation, await watchesOf(source, entries, stream.publication));
    } catch (error) {
      if (!isFinal(error)) throw error;
      await markForRebuild(job.db, generation.id, logLine(error));
    }
    const lane = laneOf(lanes, generation);
    const outdated =
      generation.signature !== lane?.signature && generation.state !== 'current' && generation.state !== 'swapping';
    if (!lane || (outdated && generation.stagingName))
      await whileHeld(job, (tx) => deleteGeneration(tx, generation.id));
    // The worker before may have died with writes on their way. They can only be of keys that are still pending.
    else if (inherited && (await pendingWatermark(job.db, generation.id)) > 0)
      await markUnsure(job.db, generation.id, lateWriteMs(lane));
  }
}
