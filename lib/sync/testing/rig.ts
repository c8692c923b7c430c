import { AsyncLocalStorage } from 'node:async_hooks';
import { eq } from 'drizzle-orm';
import { afterAll, aroundEach, beforeAll } from 'vitest';
import { testEngine, type StoringEngine, type TestEngine } from '@/lib/destinations/testing/engines';
import { TIMINGS } from '@/lib/model/runs/timings';
import { findUnfinishedRun, requestCancel } from '@/lib/store/runs/control';
import { runEvents, runs } from '@/lib/store/schema/runs';
import type { Db } from '@/lib/store/store';
import { createTestStore, type TestStore } from '@/lib/store/testing';
import type { WorkerOptions } from '@/worker/presence';
import { startWorker, type Worker } from '@/worker/start-worker';
import { createScene, type SceneOptions } from './scene';

/** Short, so that takeovers are quick, yet long enough for a busy machine. */
export const TEST_LEASE_MS = 5000;

/** The waits that tests would otherwise spend most of their time in. */
export const TEST_TIMINGS = {
  ...TIMINGS,
  marginMs: 2000,
  catalogMs: 1000,
  sampleMs: 1500,
  inspectMs: 2000,
  slotLookMs: 2000,
  choreMs: 1000,
  recountMs: 500,
};

/** For tests that wait for the patrol. */
export const EAGER_PATROL = {
  countMs: 1000,
  inspectMs: 1000,
  passMs: 500,
  clockMs: 300,
  doubtsMs: [1000, 4000, 9000],
  patrolShare: 0.5,
};

const scenesOfTest = new AsyncLocalStorage<string[]>();

export interface Rig {
  store: TestStore;
  engine(type: StoringEngine): Promise<TestEngine>;
  /** Runs at the end of the file, in reverse order. */
  later(cleanUp: () => unknown): void;
  /** A worker in this process. */
  startWorker(options?: Partial<WorkerOptions>): Promise<Worker>;
  /** A source database, connections and a saved pipeline, all of its own. */
  scene(options: SceneOptions): ReturnType<typeof createScene>;
  close(): Promise<void>;
}

export async function createRig(store?: TestStore): Promise<Rig> {
  const engines = new Map<StoringEngine, Promise<TestEngine>>();
  const workers: Worker[] = [];
  const cleanUps: (() => unknown)[] = [];
  const rig: Rig = {
    store: store ?? (await createTestStore()),
    engine: (type) => engines.get(type) ?? engines.set(type, testEngine(type)).get(type)!,
    later: (cleanUp) => cleanUps.unshift(cleanUp),
    async startWorker(options) {
      const env = { ...process.env, INDEXLOOM_WORKER_CONCURRENCY: '16' };
      workers.push(
        await startWorker({ store: rig.store, timings: TEST_TIMINGS, ...options, env: { ...env, ...options?.env } }),
      );
      return workers.at(-1)!;
    },
    async scene(options) {
      const scene = await createScene(rig, options);
      scenesOfTest.getStore()?.push(scene.pipelineId);
      return scene;
    },
    async close() {
      await Promise.all(workers.map((worker) => worker.stop()));
      for (const cleanUp of cleanUps) await cleanUp();
      for (const engine of engines.values()) await (await engine).stop();
      await rig.store.drop();
    },
  };
  return rig;
}

/** One app database for the tests of a file, with a worker unless told otherwise. */
export function useRig({ worker = true, env = {}, timings = {} } = {}): Rig {
  const rig = {} as Rig;
  beforeAll(async () => {
    Object.assign(rig, await createRig());
    if (worker) await rig.startWorker({ env, timings: { ...TEST_TIMINGS, ...timings } });
  });
  // A live run that was left going would poll for the rest of the file, and slow every later test.
  aroundEach(async (runTest, { task }) => {
    const pipelineIds: string[] = [];
    await scenesOfTest.run(pipelineIds, runTest);
    for (const id of pipelineIds) {
      if (task.result?.state === 'fail') await printLogs(rig.store.db, id);
      const live = await findUnfinishedRun(rig.store.db, id, 'live');
      if (live) await requestCancel(rig.store.db, live.id);
    }
  });
  afterAll(() => rig.close(), 180_000);
  return rig;
}

async function printLogs(db: Db, pipelineId: string) {
  const events = await db
    .select()
    .from(runEvents)
    .innerJoin(runs, eq(runs.id, runEvents.runId))
    .where(eq(runs.pipelineId, pipelineId))
    .orderBy(runEvents.id);
  console.error(
    events.map(({ run_events: { runId, at, message } }) => `#${runId} ${at.toISOString()} ${message}`).join('\n'),
  );
}
