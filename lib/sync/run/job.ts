import type { ResolvedConnection } from '@/lib/model/connections/connection';
import type { Pipeline } from '@/lib/model/definition/pipeline';
import { Interruption } from '@/lib/model/runs/interruption';
import type { RunPhase } from '@/lib/model/runs/run';
import type { Timings } from '@/lib/model/runs/timings';
import type { Source } from '@/lib/sources/feed';
import { openSource } from '@/lib/sources/open-source';
import { generationsOfPipeline } from '@/lib/store/generations/generations';
import { loadVersion, versionsOf } from '@/lib/store/pipelines/pipelines';
import type { Run } from '@/lib/store/runs/control';
import { logEvent, type EventLevel } from '@/lib/store/runs/log';
import type { Db } from '@/lib/store/store';
import { Brake } from './brake';
import { readConnections, type Host } from './host';
import { openLanes, type Lane } from './lane';
import { createPhases } from './phases';
import { createThrottle, type Throttle } from './throttle';
import { Troubles } from './troubles';

/** One stretch of work on a run by one worker, with everything that it has open. */
export interface Job {
  host: Host;
  db: Db;
  run: Run;
  pipeline: Pipeline;
  connectionIds: Record<string, string>;
  connections: Map<string, ResolvedConnection>;
  timings: Timings;
  source: Source;
  lanes: Lane[];
  brake: Brake;
  throttle: Throttle;
  /** Of a live run. */
  troubles?: Troubles;
  log(level: EventLevel, message: string): Promise<void>;
  enter(lane: Lane, phase: RunPhase | undefined): Promise<void>;
}

export async function withJob<Result>(
  host: Host,
  run: Run,
  brake: Brake,
  work: (job: Job) => Promise<Result>,
): Promise<Result> {
  const { db } = host.store;
  const version = await loadVersion(db, run.pipelineId, run.version);
  const { definition: pipeline, connectionIds } = version;
  const connections = await readConnections(host, connectionIds);
  const builtFrom = await versionsOf(db, await generationsOfPipeline(db, run.pipelineId));
  const source = openSource(connections.get(pipeline.source)!, {
    purpose: `run ${run.id}`,
    maxConnections: pipeline.maxSourceConnections,
    rowSecurity: pipeline.rowSecurity,
    live: run.mode === 'live',
    thorough: true,
  });
  const lanes = openLanes(host, run, connections, { version, builtFrom });
  try {
    return await work({
      host,
      db,
      run,
      pipeline,
      connectionIds,
      connections,
      timings: host.timings,
      source,
      lanes,
      brake,
      throttle: createThrottle(pipeline.maxDocumentsPerSecond),
      log: (level, message) => logEvent(db, run.id, level, message),
      enter: createPhases(db, run),
    });
  } finally {
    const writers = new Set(lanes.map((lane) => lane.writer));
    await Promise.all([source, ...writers].map((open) => open.close()));
  }
}

const logged = new WeakMap<Run, Set<string>>();

/** For a line that every attempt of a stretch would repeat. */
export async function logOnce(job: Job, level: EventLevel, message: string): Promise<void> {
  const told = logged.get(job.run) ?? logged.set(job.run, new Set()).get(job.run)!;
  if (told.size < told.add(message).size) await job.log(level, message);
}

/**
 * Runs tasks side by side. The first failure stops the others, and is thrown once all have ended, so that nothing
 * goes on writing behind the caller's back.
 */
export async function together(job: Job, tasks: ((job: Job) => Promise<unknown>)[]): Promise<void> {
  const brake = new Brake().follow(job.brake.stopping);
  const failures: unknown[] = [];
  await Promise.all(
    tasks.map((task) =>
      task({ ...job, brake }).catch((error: unknown) => {
        failures.push(error);
        brake.stop(error);
      }),
    ),
  );
  brake.release();
  if (failures.length > 0) throw failures[0];
}

/** Starts a task beside the caller's work. Its failure stops the job. Gives the way to end it, which lets writes finish. */
export function inBackground(job: Job, task: (job: Job) => Promise<void>): () => Promise<void> {
  const brake = new Brake().follow(job.brake.stopping);
  let isEnding = false;
  const ended = task({ ...job, brake })
    .catch((error: unknown) => (isEnding ? undefined : job.brake.stop(error)))
    .finally(() => brake.release());
  return () => {
    isEnding = true;
    brake.stop(new Interruption('restart'));
    return ended;
  };
}

/** Runs several copies of one task `together`. */
export function sideBySide(job: Job, copies: number, task: (job: Job) => Promise<void>): Promise<void> {
  const tasks = Array.from({ length: copies }, () => task);
  return together(job, tasks);
}

/** Works through the items in order, some side by side. */
export function eachInTurn<Item>(
  job: Job,
  items: Item[],
  atOnce: number,
  work: (job: Job, item: Item) => Promise<void>,
): Promise<void> {
  const waiting = items.values();
  async function take(inner: Job): Promise<void> {
    for (let next = waiting.next(); !next.done; next = waiting.next()) {
      inner.brake.stopping.throwIfAborted();
      await work(inner, next.value);
    }
  }
  return sideBySide(job, job.pipeline.maxDocumentsPerSecond ? 1 : atOnce, take);
}
