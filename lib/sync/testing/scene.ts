import { desc, eq } from 'drizzle-orm';
import { sortBy } from 'es-toolkit';
import type { StoringEngine } from '@/lib/destinations/testing/engines';
import { createTestDatabase, uniqueName, waitFor } from '@/lib/local/testing';
import type { Connection } from '@/lib/model/connections/connection';
import type { Destination } from '@/lib/model/definition/destination';
import { pipelineSchema, type IndexEntry, type Pipeline } from '@/lib/model/definition/pipeline';
import { isProblem } from '@/lib/model/monitoring/health';
import type { RunMode, RunOptions } from '@/lib/model/runs/run';
import { commandContext } from '@/lib/services/context';
import { getPipelineStatus } from '@/lib/services/monitoring/pipeline-status';
import { findConnection, saveConnection } from '@/lib/store/connections/connections';
import { generationsOfPipeline, generationsOfRun } from '@/lib/store/generations/generations';
import { savePipeline } from '@/lib/store/pipelines/pipelines';
import { createRun, getRun, type Run } from '@/lib/store/runs/control';
import { readTargets } from '@/lib/store/runs/progress';
import { generations, ledger } from '@/lib/store/schema/generations';
import { drift, rejections, runEvents, samples } from '@/lib/store/schema/runs';
import { standsBy } from '../generation/lifecycle';
import type { Rig } from './rig';

export interface SceneOptions extends Partial<Omit<Pipeline, 'source' | 'name'>> {
  sql: string;
  indexes: IndexEntry[];
  engine?: StoringEngine;
  /** The address by which the pipeline reaches the engine, such as a proxy's. */
  engineUrl?: string;
  destination?: Partial<Destination>;
  /** The server to make the source database on. */
  serverUrl?: string;
  /** How the pipeline reaches that database. */
  source?(url: string): Connection | Promise<Connection>;
}

export type Scene = Awaited<ReturnType<typeof createScene>>;

/** `destinations` are added to the scene's own. Every index is named `${scene.name}_${entry}`. */
export async function createScene(rig: Rig, options: SceneOptions) {
  const {
    sql,
    engine: type = 'opensearch',
    engineUrl,
    destination,
    serverUrl,
    source,
    destinations = [],
    ...rest
  } = options;
  const { db } = rig.store;
  const name = uniqueName('scene');
  const [database, engine] = await Promise.all([createTestDatabase(sql, serverUrl), rig.engine(type)]);
  rig.later(() => Promise.all([database.drop(), engine.dropAll(name)]));

  const connect = async (suffix: string, { name: unused, ...connection }: Connection & { name?: string }) =>
    (await saveConnection(rig.store, { name: `${name}${suffix}`, connection })).name;
  const definition: Pipeline = {
    name,
    source: await connect('', (await source?.(database.url)) ?? { type: 'postgres', url: database.url }),
    destinations: [
      { connection: await connect('_search', engine.connection(engineUrl)), ...destination },
      ...destinations,
    ],
    ...rest,
  };
  const { id: pipelineId } = await savePipeline(db, { definition: pipelineSchema.parse(definition), author: 'test' });

  const index = (entry = definition.indexes[0]!.name) => `${name}_${entry}`;
  const start = async (mode: RunMode = 'full', runOptions?: RunOptions) =>
    (await createRun(db, { pipelineId, mode, options: runOptions, trigger: 'manual', startedBy: 'test' })).run;
  const log = async ({ id }: Run) =>
    (await db.select().from(runEvents).where(eq(runEvents.runId, id)).orderBy(runEvents.id)).map(
      (event) => event.message,
    );

  /** A timeout shows the run and its log. */
  async function until(
    run: Run,
    condition: (now: Run) => unknown,
    timeoutMs = 120_000,
    hopeless?: (now: Run) => boolean,
  ): Promise<Run> {
    let now = run;
    const holds = async () => {
      if (await condition((now = await getRun(db, run.id)))) return true;
      return hopeless?.(now) && Promise.reject(new Error('The run has failed.'));
    };
    await waitFor(holds, { timeoutMs }).catch(async (cause) => {
      throw new Error(
        [`Run is ${now.status}, ${now.phase}`, JSON.stringify(now.error), ...(await log(run))].join('\n'),
        { cause },
      );
    });
    return now;
  }
  const finished = async (run: Run) => ({
    ...(await until(run, (now) => now.finishedAt)),
    targets: await readTargets(db, run.id),
  });

  /** Every index has been loaded, and no rebuild is owed. */
  const following = (run: Run, timeoutMs?: number) =>
    until(
      run,
      async (now) => {
        if (now.status !== 'running' || now.phase !== 'following') return false;
        const [built, targets] = [await generationsOfRun(db, run.id), await readTargets(db, run.id)];
        const settled = built.every(
          ({ state, rebuildReason, passReason }) =>
            standsBy({ state }) || (state === 'current' && !rebuildReason && !passReason),
        );
        return settled && targets.every((target) => target.phase === 'following');
      },
      timeoutMs,
      ({ status }) => status === 'failed',
    );

  return {
    name,
    pipelineId,
    definition,
    database,
    engine,
    query: database.query,
    index,
    connect,
    start,
    until,
    finished,
    following,
    log,
    /** Saves a new version with these keys replaced. */
    async save(change: Partial<Pipeline>) {
      Object.assign(definition, change);
      await savePipeline(db, { id: pipelineId, definition: pipelineSchema.parse(definition), author: 'test' });
    },
    /** Changes the stored connection of the source. */
    async pointAt(url: string) {
      const { id } = (await findConnection(db, definition.source))!;
      await saveConnection(rig.store, { id, name: definition.source, connection: { type: 'postgres', url } });
    },
    status: () => getPipelineStatus(commandContext(rig.store), pipelineId),
    /** The checks of health that warn or fail. */
    problems: async () => (await getPipelineStatus(commandContext(rig.store), pipelineId)).checks.filter(isProblem),
    run: async (mode?: RunMode, runOptions?: RunOptions) => finished(await start(mode, runOptions)),
    live: async () => following(await start('live')),
    generations: () => generationsOfPipeline(db, pipelineId),
    /** The ids and hashes of every generation's ledger. */
    ledger: () =>
      db
        .select({ id: ledger.documentId, hash: ledger.hash })
        .from(ledger)
        .innerJoin(generations, eq(generations.id, ledger.generationId))
        .where(eq(generations.pipelineId, pipelineId))
        .orderBy(ledger.documentId),
    targets: ({ id }: Run) => readTargets(db, id),
    rejections: () => db.select().from(rejections).where(eq(rejections.pipelineId, pipelineId)).orderBy(rejections.key),
    drift: ({ id }: Run) => db.select().from(drift).where(eq(drift.runId, id)).orderBy(drift.kind),
    lastSample: async ({ id }: Run) =>
      (await db.select().from(samples).where(eq(samples.runId, id)).orderBy(desc(samples.id)).limit(1))[0],
    /** What a search finds, in the order of `id`. */
    documents: async (entry?: string) => sortBy(await engine.documents(index(entry)), ['id']),
  };
}
