import type { SQL } from 'drizzle-orm';
import { toReport, type ErrorReport } from '@/lib/model/errors';
import { quotesRowData, withoutRowData } from '@/lib/model/monitoring/run-error';
import type { RunPhase } from '@/lib/model/runs/run';
import { runEvents, runs } from '../schema/runs';
import type { Db } from '../store';

export type EventLevel = typeof runEvents.$inferSelect.level;

export async function logEvent(
  db: Db,
  runId: number,
  level: EventLevel,
  message: string,
  detail?: string,
): Promise<void> {
  await db
    .insert(runEvents)
    .values({ runId, level, message: message.replaceAll('\0', ''), detail: detail?.replaceAll('\0', '') });
}

/** Keeps the failure's own words, which viewers get without whatever may quote a row. */
export function logFailure(db: Db, runId: number, level: EventLevel, error: unknown, subject?: string): Promise<void> {
  const report = toReport(error);
  const line = ({ message }: ErrorReport): string => (subject ? `${subject}: ${message}` : message);
  return logEvent(db, runId, level, line(withoutRowData(report)), quotesRowData(report) ? line(report) : undefined);
}

const PHASE_MESSAGES: Record<RunPhase, string> = {
  queued: 'Queued.',
  preparing: 'Preparing.',
  loading: 'Loading.',
  waiting: 'Waiting for the engine.',
  swapping: 'Swapping.',
  following: 'Following changes.',
  comparing: 'Comparing the index with the source.',
  repairing: 'Repairing.',
};

export async function enterPhase(
  db: Db,
  which: SQL | undefined,
  phase: RunPhase,
  message = PHASE_MESSAGES[phase],
): Promise<void> {
  const [run] = await db.update(runs).set({ phase }).where(which).returning({ id: runs.id });
  if (run) await db.insert(runEvents).values({ runId: run.id, level: 'info', message, phase });
}
