import { awaitRetry } from '@/lib/destinations/with-retries';
import type { IndexedDocument, Retry, Writer, WriteTarget } from '@/lib/destinations/writer';
import type { AlteredFields } from '@/lib/model/engines/comparable';
import type { ExistingIndex } from '@/lib/model/engines/definition';
import { toReport } from '@/lib/model/errors';
import { idsOf } from '@/lib/sources/document-id';
import type { Job } from './job';
import { describeLane, type Lane } from './lane';

/** A live run has its own, endless retries, and must show as degraded soon. */
const LIVE_RETRIES = 2;
/** An engine that a new run has never reached is more likely misnamed or off than restarting. */
const FIRST_CONTACT_RETRIES = 3;
/** A timer can fire this much before the clock says that its time is up. */
const TIMER_SLACK_MS = 20;
const NOTICE_INTERVAL_MS = 30_000;

const reached = new WeakSet<Writer>();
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

/** Follows some calls to an engine. Under live sync, one that has gone unanswered for a request's time is a trouble. */
export interface CallWatch {
  run<Result>(call: () => Promise<Result>): Promise<Result>;
  onRetry(retry: Retry): void;
}

export function watchCalls(job: Job, lane: Lane, name: string): CallWatch {
  const activity = { name, lane };
  const open = new Set<{ since: number }>();
  return {
    async run(call) {
      const entry = { since: Date.now() };
      open.add(entry);
      try {
        const result = await call();
        await job.troubles?.clear(activity);
        return result;
      } catch (error) {
        // Whoever made the call reports its failure.
        job.troubles?.drop(activity);
        throw error;
      } finally {
        open.delete(entry);
      }
    },
    onRetry(retry) {
      noticeRetry(job, lane, retry);
      if (![...open].some(({ since }) => Date.now() - since >= lane.settings.requestTimeoutMs - TIMER_SLACK_MS)) return;
      job.troubles
        ?.report(activity, retry.error)
        .catch((cause: unknown) => job.host.warn('Could not report a trouble', cause));
    },
  };
}

/** One call to the lane's engine, with retries, and never by a worker that has lost its lease. */
export function callEngine<Result>(job: Job, lane: Lane, call: () => Promise<Result>): Promise<Result> {
  const watch = watchCalls(job, lane, 'A request');
  const options = { maxRetries: retriesOf(job, lane), signal: job.brake.stopping, onRetry: watch.onRetry };
  return watch.run(async () => {
    for (let retry = 1; ; retry += 1) {
      job.brake.stopping.throwIfAborted();
      await job.host.confirmLease();
      try {
        const result = await call();
        reached.add(lane.writer);
        return result;
      } catch (error) {
        const isFirst =
          job.run.attempt === 1 && !reached.has(lane.writer) && toReport(error).code === 'engine_unreachable';
        const maxRetries = Math.min(options.maxRetries, isFirst ? FIRST_CONTACT_RETRIES : Infinity);
        await awaitRetry(error, retry, { ...options, maxRetries });
      }
    }
  });
}

export async function inspectIndex(
  job: Job,
  lane: Lane,
  name = lane.indexName,
  how?: { gently?: boolean },
): Promise<ExistingIndex | undefined> {
  return lane.engine.stores ? callEngine(job, lane, () => lane.writer.inspect(name, how)) : undefined;
}

export function readAlteredFields(
  job: Job,
  { lane, target }: { lane: Lane; target: WriteTarget },
): Promise<AlteredFields> {
  return callEngine(job, lane, async () => lane.writer.alteredFields?.(target));
}

/** Those of the documents that the index has, as it has them. */
export function readIndexed(
  job: Job,
  { lane, target }: { lane: Lane; target: WriteTarget },
  documents: { id: string }[],
): Promise<IndexedDocument[]> {
  return callEngine(job, lane, () => lane.writer.get(target, idsOf(documents)));
}
