import type { ResolvedConnection } from '@/lib/model/connections/connection';
import type { Pipeline } from '@/lib/model/definition/pipeline';
import { IndexloomError } from '@/lib/model/errors';
import { Interruption } from '@/lib/model/runs/interruption';
import type { RunPhase } from '@/lib/model/runs/run';
import { openDatabase, type Database } from '@/lib/sources/postgres/connection/database';
import { loadVersion } from '@/lib/store/pipelines/pipelines';
import type { Run } from '@/lib/store/runs/control';
import { lockHeldRun } from '@/lib/store/runs/lifecycle';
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
  sourceConnection: ResolvedConnection<'postgres'>;
  source: Database;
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
  const { definition: pipeline, connectionIds } = await loadVersion(db, run.pipelineId, run.version);
  const connections = await readConnections(host, connectionIds);
  const sourceConnection = connections.get(pipeline.source);
  if (sourceConnection?.type !== 'postgres') {
    throw new IndexloomError('invalid_pipeline', `The source "${pipeline.source}" is not a Postgres connection.`);
  }
  const source = openDatabase(sourceConnection, {
    purpose: `run ${run.id}`,
    maxConnections: pipeline.maxSourceConnections,
    primary: run.mode === 'live' ? 'require' : undefined,
  }).under(pipeline.rowSecurity);
  const lanes = openLanes(host, run, pipeline, connections);
  try {
    return await work({
      host,
      db,
      run,
      pipeline,
      connectionIds,
      connections,
      sourceConnection,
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

/** A transaction that commits only while this worker still holds the run. */
export function whileHeld<Result>(job: Job, work: (tx: Db) => Promise<Result>): Promise<Result> {
  return job.db.transaction(async (tx) => {
    if (!(await lockHeldRun(tx, job.run))) throw new Interruption('lost');
    return work(tx);
  });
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
