import { afterAll, beforeAll } from 'vitest';
import { testEngine, type StoringEngine, type TestEngine } from '@/lib/destinations/testing/engines';
import { createTestStore, type TestStore } from '@/lib/store/testing';
import type { WorkerOptions } from '@/worker/presence';
import { startWorker, type Worker } from '@/worker/start-worker';
import { createScene, type SceneOptions } from './scene';

/** Short, so that takeovers are quick, yet long enough for a busy machine. */
export const TEST_LEASE_MS = 5000;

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
      workers.push(await startWorker({ store: rig.store, ...options, env: { ...env, ...options?.env } }));
      return workers.at(-1)!;
    },
    scene: (options) => createScene(rig, options),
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
export function useRig({ worker = true, env = {} } = {}): Rig {
  const rig = {} as Rig;
  beforeAll(async () => {
    Object.assign(rig, await createRig());
    if (worker) await rig.startWorker({ env });
  });
  afterAll(() => rig.close(), 180_000);
  return rig;
}
