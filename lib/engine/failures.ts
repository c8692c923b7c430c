import { IndexloomError, PassingError, toReport } from '@/lib/model/errors';
import { withoutRowData } from '@/lib/model/monitoring/run-error';
import { SOURCE_REPLACED } from '@/lib/postgres/source';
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
  if (job.run.mode === 'live' && toReport(error).code === SOURCE_REPLACED) throw new Interruption('restart');
  if (error instanceof Interruption || isStoreOutage(error)) throw error;
  if (!(error instanceof IndexloomError)) job.host.warn(`Run ${job.run.id} met an unexpected error`, error);
}

/** For a place that viewers read, who may not see keys and values. */
export function publicWords(error: unknown): string {
  return withoutRowData(toReport(error)).message;
}
