import { setTimeout as sleep } from 'node:timers/promises';
import { eq } from 'drizzle-orm';
import type { TcpProxy, ThrowawayPostgres } from '@/lib/local/testing';
import type { Launched } from '@/lib/local/testing/app';
import { TIMINGS } from '@/lib/model/runs/timings';
import type { Random } from '@/lib/sources/postgres/testing/random';
import { requestRebuild, type Run } from '@/lib/store/runs/control';
import { runs, workers } from '@/lib/store/schema/runs';
import type { Rig } from '../rig';

export interface Scene {
  rig: Rig;
  run: Run;
  sourceServer: ThrowawayPostgres;
  appServer: ThrowawayPostgres;
  engineProxies: TcpProxy[];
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
} satisfies Record<string, (scene: Scene) => Promise<void>>;

export type FaultName = keyof typeof FAULTS;

/** Not a fault, but it puts a load and a swap in the way of those that follow. */
export function startRebuild({ rig, run }: Scene): Promise<void> {
  return requestRebuild(rig.store.db, run.id);
}
