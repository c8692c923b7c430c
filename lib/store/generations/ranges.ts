import { and, eq, sql } from 'drizzle-orm';
import { chunk } from 'es-toolkit';
import { ranges } from '../schema/generations';
import { fromNow } from '../sql';
import type { Db, Fenced } from '../store';

export type Range = typeof ranges.$inferSelect;

const held = ({ id, attempt }: Range): ReturnType<typeof and> => and(eq(ranges.id, id), eq(ranges.attempt, attempt));

export async function insertRanges(db: Fenced, values: (typeof ranges.$inferInsert)[]): Promise<void> {
  for (const some of chunk(values, 2000)) await db.insert(ranges).values(some);
}

/** Leases the first range that is neither done nor leased. */
export async function claimRange(
  db: Db,
  generationId: number,
  worker: { id: string; leaseMs: number; sharedOnly: boolean },
): Promise<Range | undefined> {
  const [range] = await db
    .update(ranges)
    .set({ workerId: worker.id, leasedUntil: fromNow(worker.leaseMs), attempt: sql`attempt + 1` })
    .where(
      sql`id = (
        select id from ${ranges}
        where generation_id = ${generationId} and not done and (leased_until is null or leased_until < now())
          and (shared or not ${worker.sharedOnly})
        order by id limit 1 for update skip locked)`,
    )
    .returning();
  return range;
}

export async function renewRange(db: Db, range: Range, leaseMs: number): Promise<void> {
  await db
    .update(ranges)
    .set({ leasedUntil: fromNow(leaseMs) })
    .where(held(range));
}

export async function releaseRange(db: Db, range: Range): Promise<void> {
  await db.update(ranges).set({ leasedUntil: null }).where(held(range));
}

/** Stores the range's progress together with what `work` writes. False, and neither, once another attempt has it. */
export function checkpointRange(
  db: Db,
  range: Range,
  progress: Pick<Range, 'written' | 'rejected' | 'done'>,
  work: (tx: Fenced) => Promise<void>,
): Promise<boolean> {
  return db.transaction(async (tx) => {
    const isHeld = (await tx.update(ranges).set(progress).where(held(range))).rowCount === 1;
    if (isHeld) await work(tx as Db as Fenced);
    return isHeld;
  });
}

export interface LoadProgress {
  open: number;
  written: number;
  /** A range that was tried twice may have left documents whose rows are since gone. */
  retried: boolean;
}

export async function loadProgress(db: Db, generationId: number): Promise<LoadProgress> {
  const [progress] = await db
    .select({
      open: sql`count(*) filter (where not done)`.mapWith(Number),
      written: sql`coalesce(sum(written), 0)`.mapWith(Number),
      retried: sql<boolean>`coalesce(bool_or(attempt > 1), false)`,
    })
    .from(ranges)
    .where(eq(ranges.generationId, generationId));
  return progress as LoadProgress;
}
