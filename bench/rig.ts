import { readFile } from 'node:fs/promises';
import { eq } from 'drizzle-orm';
import { randomKey } from '@/lib/local/random-key';
import { builtCommand, createTestDatabase, waitFor } from '@/lib/local/testing';
import { launch, type Launched } from '@/lib/local/testing/app';
import type { Connection } from '@/lib/model/connections/connection';
import type { Pipeline } from '@/lib/model/definition/pipeline';
import type { RunMode } from '@/lib/model/runs/run';
import { saveConnection } from '@/lib/store/connections/connections';
import { migrate } from '@/lib/store/migrate';
import { savePipeline } from '@/lib/store/pipelines/pipelines';
import { applyVersion, createRun, getRun, type Run } from '@/lib/store/runs/control';
import { workers } from '@/lib/store/schema/runs';
import { openStore, type Store } from '@/lib/store/store';

/** The product as it is deployed, less the web app: a database of its own, a pipeline, and worker processes. */
export interface Rig {
  store: Store;
  /** Every worker that was started, whether or not it still runs. */
  workers: Launched[];
  /** Resolves once the worker has joined the queue. */
  startWorker(): Promise<Launched>;
  startRun(mode: RunMode): Promise<Run>;
  /** Saves a version with these keys replaced, and moves the live run to it. */
  apply(run: Run, change: Partial<Pipeline>): Promise<void>;
  /** Fails when the run ends without having met `condition`. */
  waitForRun(run: Run, condition: (run: Run) => boolean): Promise<Run>;
  close(): Promise<void>;
}

export async function createRig(
  serverUrl: string,
  definition: Pipeline,
  connections: Record<string, Connection>,
): Promise<Rig> {
  const database = await createTestDatabase(undefined, serverUrl);
  const store = openStore({ url: database.url, secret: randomKey(), role: 'bench' });
  await migrate(store);
  for (const [name, connection] of Object.entries(connections)) await saveConnection(store, { name, connection });
  const { id: pipelineId } = await savePipeline(store.db, { definition, author: 'bench' });
  const executable = await builtCommand();
  const started: Launched[] = [];

  return {
    store,
    workers: started,
    async startWorker() {
      const worker = launch(executable, ['worker'], {
        INDEXLOOM_DATABASE_URL: database.url,
        INDEXLOOM_SECRET: store.secret,
      });
      started.push(worker);
      const hasJoined = () => store.db.$count(workers, eq(workers.pid, worker.child.pid ?? 0));
      await waitFor(async () => worker.child.exitCode !== null || hasJoined(), {
        timeoutMs: 120_000,
        what: 'a worker',
      });
      if (worker.child.exitCode !== null) throw new Error(`A worker did not start:\n${worker.output()}`);
      return worker;
    },
    startRun: async (mode) =>
      (await createRun(store.db, { pipelineId, mode, trigger: 'manual', startedBy: 'bench' })).run,
    async apply({ id }, change) {
      await store.db.transaction(async (tx) => {
        await savePipeline(tx, { id: pipelineId, definition: { ...definition, ...change }, author: 'bench' });
        await applyVersion(tx, id);
      });
    },

    async waitForRun({ id }, condition) {
      const run = await waitFor(() => getRun(store.db, id).then((run) => (run.finishedAt || condition(run)) && run), {
        timeoutMs: 1_800_000,
        intervalMs: 200,
        what: `run ${id}`,
      });
      if (condition(run)) return run;
      throw new Error(`The ${run.mode} run ended as ${run.status}. ${run.error?.message ?? ''}`);
    },
    async close() {
      await Promise.all(started.map((worker) => worker.stop('SIGKILL')));
      await store.pool.end();
      await database.drop();
    },
  };
}

export function isFollowing({ status, phase }: Run): boolean {
  return status === 'running' && phase === 'following';
}

/** The most memory that the process has had resident, as Linux records it. */
export async function peakMegabytes({ child }: Launched): Promise<number> {
  const status = await readFile(`/proc/${child.pid}/status`, 'utf8');
  return (Number(/VmHWM:\s*(\d+)/.exec(status)?.[1]) * 1024) / 1e6;
}
