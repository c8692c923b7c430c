import { setTimeout as sleep } from 'node:timers/promises';
import { eq } from 'drizzle-orm';
import { WRITES, type FaultProxy } from '@/lib/destinations/testing/fault-proxy';
import { holdRequest } from '@/lib/destinations/testing/faults';
import type { TcpProxy, ThrowawayPostgres } from '@/lib/local/testing';
import type { Launched } from '@/lib/local/testing/app';
import type { TestDatabase } from '@/lib/local/testing/test-database';
import { waitFor } from '@/lib/local/wait-for';
import { TIMINGS } from '@/lib/model/runs/timings';
import { commandContext } from '@/lib/services/context';
import { rollBack } from '@/lib/services/releases/control-release';
import type { Random } from '@/lib/sources/postgres/testing/random';
import { generationsOfRun } from '@/lib/store/generations/generations';
import { requestRebuild, type Run } from '@/lib/store/runs/control';
import { runs, workers } from '@/lib/store/schema/runs';
import { request } from '../engine-client';
import type { Rig } from '../rig';
import type { Engines } from './compare';
import { booksOfEdition, ROWS } from './library';

/** Shorter than the default, so that holding a request past it does not take minutes. */
export const REQUEST_TIMEOUT_MS = 8000;

export interface Scene {
  rig: Rig;
  run: Run;
  sourceServer: ThrowawayPostgres;
  appServer: ThrowawayPostgres;
  source: TestDatabase;
  engines: Engines;
  index: string;
  /** Two ways to break the link to each engine: its sockets, and its requests. */
  engineProxies: TcpProxy[];
  requestProxies: FaultProxy[];
  random: Random;
}

/** The worker that holds the live run, or the oldest while none does. */
async function busyWorker({ rig, run }: Scene): Promise<Launched> {
  const [holder] = await rig.store.db
    .select({ pid: workers.pid })
    .from(runs)
    .innerJoin(workers, eq(workers.id, runs.workerId))
    .where(eq(runs.id, run.id));
  const living = rig.workers.filter(({ child }) => child.exitCode === null && child.signalCode === null);
  const worker = living.find(({ child }) => child.pid === holder?.pid) ?? living[0];
  if (!worker) throw new Error('Every worker has ended by itself.');
  return worker;
}

async function replaceWorker(scene: Scene, signal: NodeJS.Signals): Promise<void> {
  await (await busyWorker(scene)).stop(signal);
  await scene.rig.startWorker();
}

async function freezeWorker(scene: Scene, durationMs: number): Promise<void> {
  const { child } = await busyWorker(scene);
  child.kill('SIGSTOP');
  await sleep(durationMs);
  child.kill('SIGCONT');
}

async function breakNetwork({ engineProxies, random }: Scene, state: 'cut' | 'stalled'): Promise<void> {
  const proxy = random.pick(engineProxies);
  proxy.set(state);
  await sleep(random.int(500, 4_000));
  proxy.set('open');
}

/** A write lands when the worker has long taken it for lost, and has stopped repeating what came after it. */
async function holdPastTimeout({ requestProxies, random }: Scene): Promise<void> {
  const heldMs = REQUEST_TIMEOUT_MS + TIMINGS.marginMs + REQUEST_TIMEOUT_MS + 1000;
  const fault = random.pick(requestProxies).inject(WRITES, holdRequest(heldMs), 1);
  await waitFor(() => fault.hits, { timeoutMs: 30_000 }).then(() => sleep(heldMs), fault.remove);
}

/** Edits some documents, deletes more and adds one. An index that is being swapped may refuse, which is no matter. */
async function tamper({ engines, index, random }: Scene): Promise<void> {
  const ids = (length: number): number[] => Array.from({ length }, () => random.int(1, ROWS.books));
  const [written, deleted] = [[...ids(5), -1].map((id) => ({ id, title: 'tampered' })), ids(30)];
  const lines = [
    ...written.flatMap((document) => [{ index: { _id: document.id } }, document]),
    ...deleted.map((id) => ({ delete: { _id: id } })),
  ];
  await Promise.allSettled([
    request(
      engines.opensearch,
      'POST',
      `/${index}/_bulk?require_alias=true`,
      Buffer.from(lines.map((line) => `${JSON.stringify(line)}\n`).join('')),
    ),
    request(engines.meilisearch, 'POST', `/indexes/${index}/documents`, written),
    request(engines.meilisearch, 'POST', `/indexes/${index}/documents/delete-batch`, deleted),
  ]);
}

async function emptyAnEngine({ engines, index, random }: Scene): Promise<void> {
  if (random.int(0, 1) === 0) await request(engines.meilisearch, 'DELETE', `/indexes/${index}/documents`);
  else
    await request(engines.opensearch, 'POST', `/${index}/_delete_by_query?conflicts=proceed`, {
      query: { match_all: {} },
    });
}

async function dropSlot({ source }: Scene): Promise<void> {
  const drop =
    'select pg_terminate_backend(active_pid, 5000), pg_drop_replication_slot(slot_name) from pg_replication_slots';
  // The worker may reconnect between the end of its connection and the drop.
  await waitFor(() => source.query(drop));
}

/** The workers go on running, as they would through a failover to a standby that had fallen behind. */
async function restoreApp({ appServer, random }: Scene): Promise<void> {
  const restore = await appServer.snapshot();
  await sleep(random.int(4_000, 8_000));
  await restore();
}

/** Neither of these is waited for, so the next faults meet a load, its gates or a swap. */
async function release({ rig, run, index, random }: Scene): Promise<void> {
  const change = { indexes: [booksOfEdition(index, random.int(1, 1e6))] };
  await waitFor(() => rig.apply(run, change).then(() => true));
  await sleep(random.int(0, 8_000));
}

async function takeBack(scene: Scene): Promise<void> {
  const { store } = scene.rig;
  const hasPrevious = async (): Promise<boolean> =>
    (await generationsOfRun(store.db, scene.run.id)).some(({ state }) => state === 'previous');
  if (!(await hasPrevious().catch(() => false))) await release(scene);
  // It is refused while an index is being swapped, or there is no previous one yet.
  await waitFor(() => rollBack(commandContext(store), scene.run.pipelineId, {}), {
    timeoutMs: 180_000,
    intervalMs: 500,
    what: 'a rollback',
  });
}

export const FAULTS = {
  'kill a worker': (scene) => replaceWorker(scene, 'SIGKILL'),
  'stop a worker': (scene) => replaceWorker(scene, 'SIGTERM'),
  'freeze a worker briefly': (scene) => freezeWorker(scene, scene.random.int(500, 3_000)),
  'freeze a worker past its lease': (scene) => freezeWorker(scene, TIMINGS.leaseMs + scene.random.int(3_000, 8_000)),
  'restart the source': ({ sourceServer }) => sourceServer.restart(),
  'crash the source': ({ sourceServer }) => sourceServer.crash(),
  'restart the app database': ({ appServer }) => appServer.restart(),
  'crash the app database': ({ appServer }) => appServer.crash(),
  'cut off an engine': (scene) => breakNetwork(scene, 'cut'),
  'stall an engine': (scene) => breakNetwork(scene, 'stalled'),
  'hold a request past its timeout': holdPastTimeout,
  'tamper with the engines': tamper,
  'empty an engine': emptyAnEngine,
  'drop the slot': dropSlot,
  'restore the app database': restoreApp,
  release,
  'roll back': takeBack,
} satisfies Record<string, (scene: Scene) => Promise<void>>;

export type FaultName = keyof typeof FAULTS;

/** Not a fault, but it puts a load and a swap in the way of those that follow. */
export function startRebuild({ rig, run }: Scene): Promise<void> {
  return requestRebuild(rig.store.db, run.id);
}
