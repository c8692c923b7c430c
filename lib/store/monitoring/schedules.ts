import { and, eq, getTableColumns, lte, sql } from 'drizzle-orm';
import { IndexloomError } from '@/lib/model/errors';
import { nextTicks, type ScheduleInput } from '@/lib/model/monitoring/schedule';
import { schedules } from '../schema/monitoring';
import { NOW } from '../sql';
import type { Db } from '../store';

export type Schedule = typeof schedules.$inferSelect;
export type DueSchedule = Schedule & { now: Date };

export function readSchedules(db: Db, pipelineId: string): Promise<Schedule[]> {
  return db.select().from(schedules).where(eq(schedules.pipelineId, pipelineId)).orderBy(schedules.createdAt);
}

export async function getSchedule(db: Db, id: string): Promise<Schedule> {
  return found(await db.select().from(schedules).where(eq(schedules.id, id)));
}

export async function insertSchedule(db: Db, pipelineId: string, input: ScheduleInput): Promise<Schedule> {
  const [nextAt] = nextTicks(input, new Date(), 1);
  return found(
    await db
      .insert(schedules)
      .values({ ...input, pipelineId, nextAt })
      .returning(),
  );
}

export async function replaceSchedule(db: Db, id: string, input: ScheduleInput): Promise<Schedule> {
  const [nextAt] = nextTicks(input, new Date(), 1);
  return found(
    await db
      .update(schedules)
      .set({ ...input, nextAt })
      .where(eq(schedules.id, id))
      .returning(),
  );
}

export async function removeSchedule(db: Db, id: string): Promise<Schedule> {
  return found(await db.delete(schedules).where(eq(schedules.id, id)).returning());
}

/** By the database's clock, which all workers share. */
export function readDueSchedules(db: Db): Promise<DueSchedule[]> {
  return db
    .select({ ...getTableColumns(schedules), now: sql`now()`.mapWith(schedules.nextAt) })
    .from(schedules)
    .where(and(eq(schedules.enabled, true), lte(schedules.nextAt, NOW)))
    .orderBy(schedules.nextAt);
}

/** True for one caller only. The next tick lies after `now`, so ticks missed while no worker ran become one. */
export async function claimTick(db: Db, due: DueSchedule): Promise<boolean> {
  const [nextAt] = nextTicks(due, due.now, 1);
  const claimed = await db
    .update(schedules)
    .set({ nextAt, lastTickAt: NOW, skipReason: null })
    .where(and(eq(schedules.id, due.id), eq(schedules.enabled, true), lte(schedules.nextAt, due.now)));
  return claimed.rowCount === 1;
}

export async function recordSkip(db: Db, id: string, skipReason: string): Promise<void> {
  await db.update(schedules).set({ skipReason }).where(eq(schedules.id, id));
}

function found([schedule]: Schedule[]): Schedule {
  if (!schedule) throw new IndexloomError('not_found', 'That schedule does not exist, or has been deleted.');
  return schedule;
}
