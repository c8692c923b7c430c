import { IndexloomError, PassingError, toReport } from '@/lib/model/errors';
import { quotesRowData } from '@/lib/model/monitoring/run-error';
import { isStoreOutage } from '@/lib/store/outage';
import { Interruption } from './interruption';
import type { Job } from './job';

/** A clear no, which trying again will not change. */
export function isFinal(error: unknown): boolean {
  return error instanceof IndexloomError && !(error instanceof PassingError);
}

/** Lets through what is no fault of one lane: the run is being stopped, or the app's database is away. */
export function rethrowUnlessOwn(job: Job, error: unknown): void {
  job.brake.stopping.throwIfAborted();
  if (error instanceof Interruption || isStoreOutage(error)) throw error;
  if (!(error instanceof IndexloomError)) job.host.warn(`Run ${job.run.id} met an unexpected error`, error);
}

/** The log's readers may not be allowed to see keys and values. */
export function logLine(error: unknown): string {
  const report = toReport(error);
  return quotesRowData(report) ? `Stopped by the error ${report.code}.` : report.message;
}
