import { randomUUID } from 'node:crypto';
import { setMaxListeners } from 'node:events';
import { hostname } from 'node:os';
import type { Writable } from 'node:stream';
import { positiveSetting, type Environment } from '@/lib/model/connections/resolve';
import { Interruption } from '@/lib/model/runs/interruption';
import { TIMINGS, type Timings } from '@/lib/model/runs/timings';
import { beat, endSilentSessions, reapWorkers, registerWorker, retireWorker } from '@/lib/store/runs/workers';
import type { Store } from '@/lib/store/store';
import type { Host } from '@/lib/sync/run/host';
import { warn } from './log';

export interface WorkerOptions {
  store: Store;
  /** Where references and the worker's own settings are read from. */
  env?: Environment;
  output?: Writable;
  connections?: Host['connections'];
  timings?: Partial<Timings>;
}

/** One registration of this process as a worker. Once others give it up for dead, it registers again under a new id. */
export interface Presence {
  host: Host;
  /** The queue's name for this worker, once it has one. */
  poolId?: string;
  /** Asks the work to stop. */
  stop(): void;
  /** Gives back the runs that the worker still holds. Call it once their work has ended. */
  leave(): Promise<void>;
}

const BEATS_PER_LEASE = 6;

export async function joinWorkers(
  { store, env = process.env, output, connections, timings }: WorkerOptions,
  foreground: boolean,
): Promise<Presence> {
  const id = randomUUID();
  const leaseMs = positiveSetting(env, 'INDEXLOOM_LEASE_MS', timings?.leaseMs ?? TIMINGS.leaseMs);
  // The dashboard judges a worker by the default lease, so a longer one must not slow the beat.
  const beatEveryMs = Math.min(leaseMs, TIMINGS.leaseMs) / BEATS_PER_LEASE;
  const stopper = new AbortController();
  setMaxListeners(0, stopper.signal);
  let beatenAt = Date.now();
  let graceUntil = 0;
  let beating: Promise<void> | undefined;
  let reaping: Promise<void> | undefined;
  await registerWorker(store.db, {
    id,
    host: hostname(),
    pid: process.pid,
    foreground,
    memoryBytes: process.memoryUsage.rss(),
  });

  async function beatOnce(): Promise<void> {
    const startedAt = Date.now();
    if (!(await beat(store.db, id, { poolId: presence.poolId, memoryBytes: process.memoryUsage.rss() }))) {
      stopper.abort(new Interruption('lost'));
      throw new Interruption('lost');
    }
    // After an outage of the database everyone looks dead, so the others get time to beat again.
    if (Date.now() - beatenAt > leaseMs / 2) graceUntil = Date.now() + leaseMs / 2;
    beatenAt = startedAt;
  }

  const renew = (): Promise<void> => (beating ??= beatOnce().finally(() => (beating = undefined)));

  async function tick(): Promise<void> {
    await renew();
    if (Date.now() < graceUntil) return;
    // A reaping that has taken a whole beat is waiting for a dead worker's locks.
    if (reaping) return endSilentSessions(store.db, leaseMs);
    await (reaping = reapWorkers(store.db, presence.host.timings).finally(() => (reaping = undefined)));
  }

  const timer = setInterval(() => {
    tick().catch((error: unknown) => error instanceof Interruption || warn('The heartbeat failed', error));
  }, beatEveryMs);

  const presence: Presence = {
    host: {
      id,
      foreground,
      store,
      timings: { ...TIMINGS, ...timings, leaseMs },
      env,
      output,
      connections,
      silentMs: () => Date.now() - beatenAt,
      warn,
      stopping: stopper.signal,
      confirmLease: () => (Date.now() - beatenAt < leaseMs / 2 ? Promise.resolve() : renew()),
    },
    stop: () => stopper.abort(new Interruption('shutdown')),
    async leave() {
      clearInterval(timer);
      await retireWorker(store.db, id).catch((error: unknown) =>
        warn('Could not hand over; the lease will run out', error),
      );
    },
  };
  return presence;
}
