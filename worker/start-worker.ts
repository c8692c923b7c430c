import { EventEmitter, once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { Logger, run, type WorkerEvents } from 'graphile-worker';
import { QUEUE_SCHEMA } from '@/lib/store/schema/namespace';
import { doChores } from './chores';
import { log, warn } from './log';
import { joinWorkers, type Presence, type WorkerOptions } from './presence';
import { createTasks, type Tasks } from './tasks';

const RETRY_MS = 1000;

export interface Worker {
  /** Lets writes in flight finish, then hands every run over. */
  stop(): Promise<void>;
}

/** Works the queue until it is stopped. The store must have been migrated. */
export async function startWorker(options: WorkerOptions): Promise<Worker> {
  let presence = await joinWorkers(options, false);
  let tasks = createTasks(presence.host);
  let stopped = false;

  async function serve(): Promise<void> {
    for (;;) {
      log.info({ workerId: presence.host.id }, 'Worker started');
      await Promise.all([workQueue(presence, tasks), doChores(presence.host)]);
      await tasks.idle();
      await presence.leave();
      if (stopped) return;
      log.warn('This worker was silent for too long and lost its runs. It joins again.');
      for (let next; !next;) {
        next = await joinWorkers(options, false).catch(() => sleep(RETRY_MS));
        if (next) [presence, tasks] = [next, createTasks(next.host)];
        else if (stopped) return;
      }
      if (stopped) presence.stop();
    }
  }

  const served = serve();
  return {
    stop() {
      stopped = true;
      presence.stop();
      return served;
    },
  };
}

/** The queue's runner gives up when the database is away, so it is started again until the worker stops. */
async function workQueue(presence: Presence, { taskList, forbiddenFlags }: Tasks): Promise<void> {
  const { store, stopping } = presence.host;
  const stopped = once(stopping, 'abort');
  while (!stopping.aborted) {
    const events = new EventEmitter() as WorkerEvents;
    events.on('pool:create', ({ workerPool }) => (presence.poolId = workerPool.id));
    try {
      const runner = await run({
        pgPool: store.pool,
        schema: QUEUE_SCHEMA,
        taskList,
        forbiddenFlags: () => forbiddenFlags().catch(() => ['batch', 'live']),
        events,
        concurrency: 3,
        pollInterval: 1000,
        noHandleSignals: true,
        noPreparedStatements: true,
        parsedCronItems: [],
        logger: new Logger(() => (level, message) => log.debug({ queue: level }, message)),
      });
      await Promise.race([runner.promise, stopped]).finally(() => runner.stop().catch(() => undefined));
    } catch (error) {
      warn('The queue stopped, and starts again', error);
    }
    if (!stopping.aborted) await sleep(RETRY_MS);
  }
}
