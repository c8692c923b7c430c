import { withRetries } from '@/lib/destinations/with-retries';
import type { Retry } from '@/lib/destinations/writer';
import type { ExistingIndex } from '@/lib/model/engines/definition';
import type { Job } from './job';
import { describeLane, type Lane } from './lane';

/** A live run has its own, endless retries, and must show as degraded soon. */
const LIVE_RETRIES = 2;
const NOTICE_INTERVAL_MS = 30_000;

const noticedAt = new WeakMap<Lane, number>();

export function retriesOf(job: Job, lane: Lane): number {
  return job.run.mode === 'live' ? Math.min(lane.settings.maxRetries, LIVE_RETRIES) : lane.settings.maxRetries;
}

/** Tells the run's log why it is slow, without filling it. */
export function noticeRetry(job: Job, lane: Lane, { error }: Retry): void {
  if (job.run.mode === 'live' || Date.now() - (noticedAt.get(lane) ?? 0) < NOTICE_INTERVAL_MS) return;
  noticedAt.set(lane, Date.now());
  job
    .log('warning', `${describeLane(lane)}: ${error.message} Trying again.`)
    .catch((cause: unknown) => job.host.warn('Could not write to the log of a run', cause));
}

/** One call to the lane's engine, with retries, and never by a worker that has lost its lease. */
export function callEngine<Result>(job: Job, lane: Lane, call: () => Promise<Result>): Promise<Result> {
  const attempt = async (): Promise<Result> => {
    job.brake.aborted.throwIfAborted();
    await job.host.confirmLease();
    return call();
  };
  return withRetries(attempt, {
    maxRetries: retriesOf(job, lane),
    signal: job.brake.stopping,
    onRetry: (retry) => noticeRetry(job, lane, retry),
  });
}

export async function inspectIndex(job: Job, lane: Lane): Promise<ExistingIndex | undefined> {
  return lane.engine.stores ? callEngine(job, lane, () => lane.writer.inspect(lane.indexName)) : undefined;
}
