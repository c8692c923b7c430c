import { eq } from 'drizzle-orm';
import type { RunPhase } from '@/lib/model/run';
import { runEvents, runs } from './schema/runs';
import type { Db } from './store';

export type EventLevel = typeof runEvents.$inferSelect.level;

export async function logEvent(db: Db, runId: number, level: EventLevel, message: string): Promise<void> {
  await db.insert(runEvents).values({ runId, level, message: message.replaceAll('\0', '') });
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
  runId: number,
  phase: RunPhase,
  message = PHASE_MESSAGES[phase],
): Promise<void> {
  await db.update(runs).set({ phase }).where(eq(runs.id, runId));
  await db.insert(runEvents).values({ runId, level: 'info', message, phase });
}
