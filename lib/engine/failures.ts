import { IndexloomError, PassingError, toReport } from '@/lib/model/errors';
import { isStoreOutage } from '@/lib/store/outage';
import { Interruption } from './interruption';
import type { Job } from './job';

/** Their messages quote keys or values, which the log's readers may not be allowed to see. */
const CODES_WITH_ROW_DATA = ['document_rejected', 'key_not_unique', 'key_is_null', 'engine_refused', 'source_query'];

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

export function logLine(error: unknown): string {
  const { code, message } = toReport(error);
  return CODES_WITH_ROW_DATA.includes(code) ? `Stopped by the error ${code}.` : message;
}
