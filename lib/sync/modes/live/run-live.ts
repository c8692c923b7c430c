import { uniqBy } from 'es-toolkit';
import { isFinal, unlessFinal } from '@/lib/model/errors';
import { publicWords } from '@/lib/model/monitoring/run-error';
import type { Doorbell } from '@/lib/model/runs/doorbell';
import type { Unfollowed } from '@/lib/model/runs/patrol';
import { sameSource, type ChangeLog, type LogReader } from '@/lib/sources/feed';
import {
  abandonGenerations,
  amendGeneration,
  closeGenerationsOfRun,
  forgetGeneration,
  generationsOfIndex,
  generationsOfRun,
  isGeneration,
  ofSet,
  type Generation,
} from '@/lib/store/generations/generations';
import { isUnsure, markForPass, markForRebuild } from '@/lib/store/generations/marks';
import { readLastSamples } from '@/lib/store/monitoring/run-history';
import { finishRun, held, whileHeld } from '@/lib/store/runs/lifecycle';
import { logFailure } from '@/lib/store/runs/log';
import { bindKeys, bindLane, bindPlan, type Part } from '@/lib/sync/generation/bind';
import { isBuilding, standsBy } from '@/lib/sync/generation/lifecycle';
import { isFollowedWhole, serveAsRequested } from '@/lib/sync/generation/release';
import { together, type Job } from '@/lib/sync/run/job';
import { chosenLanes, describeLane, groupsOf, laneOf, type Lane } from '@/lib/sync/run/lane';
import { declareLanes, takeTurns, type Turns } from '@/lib/sync/run/run-lanes';
import { createBudget, type Throttle } from '@/lib/sync/run/throttle';
import { rethrowUnlessOwn, Troubles } from '@/lib/sync/run/troubles';
import { capture, follow } from './capture';
import { keepGroup } from './keep-lane';
import { measure, oversee } from './oversee';

/** What the loops of one live run share. */
export interface Live {
  log: ChangeLog;
  /** The generations that changes are captured for, by id. */
  following: Map<number, Follower>;
  /** What the patrols of all its indexes may spend. */
  budget: Throttle;
  troubles: Troubles;
  inTurn: Turns;
}

export interface Follower {
  generation: Generation;
  parts: Part[];
  /** What the log cannot show of it. */
  unfollowed: Unfollowed[];
  /** Tells its delivery of new keys. */
  doorbell: Doorbell;
  /** Set once the catalog is no longer as its fingerprint says. */
  catalogChange?: string;
}

/** Ends only by throwing: when it is interrupted, or when it cannot start. */
export async function runLive(outer: Job): Promise<never> {
  const troubles = new Troubles(outer);
  const job = { ...outer, troubles };
  const lanes = chosenLanes(job);
  await declareLanes(job, lanes);
  await serveRequestsAtOnce(job, lanes);

  const log = job.source.openLog(await readerOf(job));
  const live: Live = {
    log,
    troubles,
    following: new Map(),
    budget: createBudget(job.timings),
    inTurn: takeTurns(lanes),
  };
  try {
    await untilStarted(job, troubles, async () => {
      await log.claim(async (source) => (await Promise.all(lanes.map((lane) => bindLane(job, lane, source)))).flat());
      await resumeFollowing(job, live, lanes);
    });
    await troubles.show();

    // A run none of whose indexes can be loaded has failed. Once one has been, nothing but a user ends it.
    const hasServed = (await generationsOfRun(job.db, job.run.id)).some(
      ({ state, sweep }) => state === 'current' || sweep,
    );
    const hopeless = new Set<Lane>();
    const keep = (group: Lane[]) => (inner: Job) =>
      keepGroup(inner, live, group, (lane, error) => {
        if (!isFinal(error)) hopeless.delete(lane);
        else if (hopeless.add(lane).size === lanes.length && !hasServed) throw error;
      });
    const loops = [capture, oversee, measure].map((loop) => (inner: Job) => loop(inner, live));
    await together(job, [...loops, ...(job.run.request === 'pause' ? [] : groupsOf(lanes).map(keep))]);
    throw new Error('The loops of a live run never return.');
  } finally {
    await log.close();
  }
}

async function readerOf({ host, run, pipeline, connectionIds, timings, brake, log }: Job): Promise<LogReader> {
  const [sample] = await readLastSamples(host.store.db, run.id);
  return {
    ...{ store: host.store, env: host.env, run, timings, log },
    pipelineName: pipeline.name,
    sourceId: connectionIds[pipeline.source]!,
    behindSince: sample && sample.at.getTime() - (sample.lagMs ?? 0),
    signal: brake.stopping,
    mayRead: () => host.silentMs() < timings.leaseMs,
    async onGap(tx, lost, reason, staleSince = new Date()) {
      for (const generation of await generationsOfRun(tx, run.id)) {
        const { id } = generation;
        // After a restore of the app's database, a load's checkpoints cannot be trusted either.
        if (lost === 'source' || (lost === 'records' && isBuilding(generation))) await markForRebuild(tx, id, reason);
        else await markForPass(tx, isGeneration(id), reason, { staleSince, distrust: lost === 'records' });
      }
    },
    async onNewAddress(tx, database, from, to) {
      for (const { id, origin } of await generationsOfRun(tx, run.id)) {
        if (origin?.address === from && origin.database === database)
          await amendGeneration(tx, run, id, { origin: { ...origin, address: to } });
      }
    },
    async onCopy(tx, error) {
      await logFailure(tx, run.id, 'error', error);
      await finishRun(tx, held(run), { status: 'failed', error: error.report });
      await closeGenerationsOfRun(tx, run.id);
    },
  };
}

/**
 * A promotion or a rollback begins a new stretch of work. One that needs no pass is made before the log is opened,
 * so that it is quick, and works while the run is paused or the source is away. `keepGroup` sees to the rest.
 */
async function serveRequestsAtOnce(job: Job, lanes: Lane[]): Promise<void> {
  const all = await generationsOfRun(job.db, job.run.id);
  const ready = all.filter((one) => standsBy(one) && one.request && isFollowedWhole(job, one));
  await Promise.all(
    uniqBy(ready, ({ token }) => token).map(async (generation) => {
      const lane = laneOf(lanes, generation);
      if (!lane) return;
      for (const other of (await Promise.all(lane.group.map((one) => generationsOfIndex(job.db, one)))).flat()) {
        if (other.token === generation.token && !isFollowedWhole(job, other)) return;
        if (other.state === 'swapping' || other.tuning || (await isUnsure(job.db, other.id))) return;
      }
      await serveAsRequested(job, lane, generation, {}).catch(async (error: unknown) => {
        rethrowUnlessOwn(job, error);
        await logFailure(job.db, job.run.id, 'warning', error, describeLane(lane));
      });
    }),
  );
}

/** A first start that is refused fails the run. A run that already has a generation keeps trying, whatever is wrong. */
async function untilStarted(job: Job, troubles: Troubles, start: () => Promise<void>): Promise<void> {
  const activity = { name: 'The start' };
  for (;;) {
    try {
      await start();
      return await troubles.clear(activity);
    } catch (error) {
      if (isFinal(error) && (await generationsOfRun(job.db, job.run.id)).length === 0) throw error;
      await troubles.reportAndWait(job, activity, error);
    }
  }
}

/** Every generation must be followed before the log is read, or its changes would be acknowledged unseen. */
async function resumeFollowing(job: Job, live: Live, lanes: Lane[]): Promise<void> {
  const { db, run, source } = job;
  const origin = await source.origin();
  for (const generation of await generationsOfRun(db, run.id)) {
    const { id, plan } = generation;
    if (generation.state === 'dropping') continue;
    if (!generation.origin) await amendGeneration(db, run, id, { origin });
    if (!sameSource(generation.origin ?? origin, origin)) {
      await markForRebuild(db, id, 'The source, or the role whose policies apply, has changed.');
    } else {
      try {
        await follow(live, generation, await bindPlan(source, plan));
      } catch (error) {
        if (!isFinal(error)) throw error;
        await markForRebuild(db, id, publicWords(error));
        // Its deletes can still be followed.
        await bindKeys(source, plan)
          .then((parts) => follow(live, generation, parts))
          .catch(unlessFinal);
      }
    }

    const lane = laneOf(lanes, generation);
    if (!lane && !standsBy(generation)) await forgetGeneration(db, run, id);
    else if (!lane || (generation.stagingName && isBuilding(generation) && !lane.fits(generation)))
      await whileHeld(db, run, (tx) => abandonGenerations(tx, lane ? ofSet(generation) : isGeneration(id)));
  }
}
