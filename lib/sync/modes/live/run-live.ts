import pLimit from 'p-limit';
import { Doorbell } from '@/lib/model/runs/doorbell';
import { openDatabase, type Database } from '@/lib/sources/postgres/connection/database';
import { readOrigin, sameSource } from '@/lib/sources/postgres/connection/origin';
import type { Followed } from '@/lib/sources/postgres/log/changes';
import { watchesOf } from '@/lib/sources/postgres/log/watches';
import { claimSlot, claimStream } from '@/lib/sources/postgres/slots/claim-slot';
import {
  deleteGeneration,
  generationsOfRun,
  markForRebuild,
  markUnsure,
  updateGeneration,
  type Generation,
} from '@/lib/store/generations/generations';
import { pendingWatermark } from '@/lib/store/generations/pending-keys';
import type { Stream } from '@/lib/store/generations/streams';
import { readLastSamples } from '@/lib/store/monitoring/run-history';
import { lateWriteMs } from '@/lib/sync/deliver/channel';
import { bindKeys, bindPlan, type Part } from '@/lib/sync/generation/bind';
import { together, whileHeld, type Job } from '@/lib/sync/run/job';
import { chosenLanes, laneOf, type Lane } from '@/lib/sync/run/lane';
import { declareLanes, takeTurns, type Turns } from '@/lib/sync/run/run-lanes';
import { isFinal, publicWords, Troubles } from '@/lib/sync/run/troubles';
import { capture } from './capture';
import { keepLane } from './keep-lane';
import { measure, oversee } from './oversee';

/** What the loops of one live run share. */
export interface Live {
  /** Its slot's name changes when the slot turns out to be another install's. */
  stream: Stream;
  /** Capture's own connections, so that loads cannot starve it. */
  source: Database;
  following: Following;
  troubles: Troubles;
  inTurn: Turns;
  /** Runs changes to the publication one at a time. */
  alone<Result>(work: () => Promise<Result>): Promise<Result>;
  capture: {
    streaming: boolean;
    /** Since when a change may have gone uncaptured, in epoch milliseconds. */
    behindSince?: number;
  };
}

interface Follower {
  destination: string;
  watches: Followed[];
  fingerprint: string | null;
  doorbell: Doorbell;
}

/** The generations that changes are captured for. */
export class Following {
  readonly generations = new Map<number, Follower>();
  private byTable = new Map<number, Followed[]>();

  of = (oid: number): Followed[] => this.byTable.get(oid) ?? [];

  add({ id, fingerprint, destination }: Generation, watches: Omit<Followed, 'generationId'>[]): void {
    const followed = watches.map((watch) => ({ ...watch, generationId: id }));
    this.generations.set(id, { watches: followed, fingerprint, destination, doorbell: new Doorbell() });
    this.index();
  }

  remove(id: number): void {
    this.generations.delete(id);
    this.index();
  }

  private index(): void {
    this.byTable = new Map();
    for (const watch of [...this.generations.values()].flatMap(({ watches }) => watches)) {
      for (const { oid } of watch.members) this.byTable.set(oid, [...this.of(oid), watch]);
    }
  }
}

/** Ends only by throwing: when it is interrupted, or when it cannot start. */
export async function runLive(outer: Job, inherited: boolean): Promise<never> {
  const troubles = new Troubles(outer);
  const job = { ...outer, troubles };
  const lanes = chosenLanes(job.lanes, job.run);
  await declareLanes(job, lanes);
  const source = openDatabase(job.sourceConnection, {
    purpose: `capture ${job.run.id}`,
    maxConnections: 2,
    urgent: true,
    primary: 'require',
  }).under(job.pipeline.rowSecurity);
  try {
    const live = await untilStarted(job, troubles, async (): Promise<Live> => {
      const { stream } = await claimSlot(job, source, await claimStream(job, lanes));
      const capture = { streaming: false, behindSince: await deliveredUpTo(job) };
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

/** Until capture has caught up, nothing is known of what came after the run's last sample. */
async function deliveredUpTo({ db, run }: Job): Promise<number | undefined> {
  const [last] = await readLastSamples(db, run.id);
  return last && last.at.getTime() - (last.lagMs ?? 0);
}

/** Every generation must be followed before the stream is read, or its changes would be acknowledged unseen. */
async function resumeFollowing(
  job: Job,
  { source, stream, following }: Live,
  lanes: Lane[],
  inherited: boolean,
): Promise<void> {
  const origin = await readOrigin(source);
  for (const generation of await generationsOfRun(job.db, job.run.id)) {
    const { id, plan } = generation;
    const follow = async (parts: Part[]): Promise<void> =>
      following.add(
        generation,
        await watchesOf(
          source,
          parts.map((part) => part.bound),
          stream.publication,
        ),
      );
    if (!generation.origin) await updateGeneration(job.db, id, { origin });
    if (!sameSource(generation.origin ?? origin, origin)) {
      await markForRebuild(job.db, id, 'The source, or the role whose policies apply, has changed.');
    } else {
      await bindPlan(source, plan)
        .then(follow)
        .catch(async (error: unknown) => {
          if (!isFinal(error)) throw error;
          await markForRebuild(job.db, id, publicWords(error));
          // Its deletes can still be followed.
          await bindKeys(source, plan)
            .then(follow)
            .catch((cause: unknown) => isFinal(cause) || Promise.reject(cause));
        });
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
