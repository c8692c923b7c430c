// What a generation is owed. A mark needs no lease: whoever sets one, it can only cause work to be done again.
import { and, eq, getTableColumns, isNull, not, notInArray, sql, type SQL } from 'drizzle-orm';
import { intersectionBy, omit } from 'es-toolkit';
import type { PatrolFacts } from '@/lib/model/runs/patrol';
import { whileHeld, type Lease } from '../runs/lifecycle';
import { logEvent } from '../runs/log';
import { generations } from '../schema/generations';
import { fromNow } from '../sql';
import type { Db, Fenced } from '../store';
import { isAside, isGeneration, type Amendment, type Generation } from './generations';
import { LEDGER_STAMP } from './ledger';

export const INDEX_DELETED = 'The index was deleted from the engine.';
export const REBUILD_REQUESTED = 'A rebuild was requested.';

/**
 * The first reason stands, and is announced in the run's log. Only a newer generation is free of the mark.
 * Freshness stops at `staleSince`, which is null for a generation that lacks nothing.
 */
export async function markForRebuild(
  db: Db,
  id: number,
  reason: string,
  staleSince: Date | null = new Date(),
): Promise<void> {
  if (staleSince) {
    await db
      .update(generations)
      .set({ staleSince })
      .where(and(isGeneration(id), isNull(generations.staleSince)));
  }
  const [marked] = await db
    .update(generations)
    // Any version is better than no index.
    .set({ rebuildReason: reason, ...(reason === INDEX_DELETED && { declined: null }) })
    .where(and(isGeneration(id), isNull(generations.rebuildReason)))
    .returning({ runId: generations.runId, indexName: generations.indexName, state: generations.state });
  if (marked && marked.state !== 'previous')
    await logEvent(db, marked.runId, 'warning', `${marked.indexName} will be rebuilt. ${reason}`);
}

/**
 * Says that something has happened which the log could not show, and which a pass will find. `staleSince` makes the
 * wait count as lag. With `distrust` the ledger is no longer believed either, so the pass becomes a read-back. The first
 * reason stands, unless this one is to `replace` it.
 */
export async function markForPass(
  db: Db,
  which: SQL,
  reason: string,
  { staleSince, distrust, replace }: { staleSince?: Date; distrust?: boolean; replace?: boolean } = {},
): Promise<void> {
  const unmarked = await db
    .select({ id: generations.id })
    .from(generations)
    .where(and(which, isNull(generations.passReason), not(isAside)));
  const marked = await db
    .update(generations)
    .set({
      passReason: replace ? reason : sql`coalesce(pass_reason, ${reason})`,
      passOwedSince: sql`least(pass_owed_since, ${staleSince ?? null}::timestamptz, now())`,
      passMarks: sql`pass_marks + 1`,
      staleSince: sql`least(stale_since, ${staleSince ?? null}::timestamptz)`,
      ...(distrust && { ledgerStamp: null }),
    })
    .where(which)
    .returning({ id: generations.id, runId: generations.runId, indexName: generations.indexName });
  for (const { runId, indexName } of intersectionBy(marked, unmarked, ({ id }) => id))
    await logEvent(db, runId, 'warning', `${indexName} will be compared with the source. ${reason}`);
}

export type PatrolState = Omit<Generation, 'plan'> & PatrolFacts & { now: Date; stamp: string };

/** Times are the app database's own. */
export async function readPatrolState(db: Db, id: number): Promise<PatrolState | undefined> {
  const since = (moment: SQL): SQL<number> => sql<number>`extract(epoch from now() - ${moment})::float8 * 1000`;
  const [state] = await db
    .select({
      ...omit(getTableColumns(generations), ['plan']),
      now: sql`now()`.mapWith(generations.createdAt),
      stamp: LEDGER_STAMP,
      believed: sql<boolean>`coalesce(ledger_stamp = ${LEDGER_STAMP}, false)`,
      sincePassMs: since(sql`coalesce(passed_at, created_at)`),
      sinceReadBackMs: since(sql`greatest((comparison ->> 'at')::timestamptz, current_at, created_at)`),
    })
    .from(generations)
    .where(isGeneration(id));
  return state;
}

/**
 * Records a complete pass or read-back that began in the state `began`. It clears what was owed then, unless the
 * generation has been marked again since.
 */
export function recordPass(db: Db, lease: Lease, began: PatrolState, change: Amendment = {}): Promise<void> {
  return whileHeld(db, lease, async (tx) => {
    await tx
      .update(generations)
      .set({ ...change, passedAt: began.now, progress: null })
      .where(isGeneration(began.id));
    const paid = { passReason: null, passOwedSince: null, staleSince: null, loss: null };
    await tx
      .update(generations)
      .set({ ledgerStamp: began.stamp, ...(began.passReason && paid) })
      .where(
        and(isGeneration(began.id), eq(generations.passMarks, began.passMarks), isNull(generations.rebuildReason)),
      );
  });
}

/** In place of any earlier reason, since a rebuild that was asked for may take new columns. */
export async function markAsRequested(db: Db, which: SQL | undefined): Promise<void> {
  const marked = await db
    .update(generations)
    .set({ rebuildReason: REBUILD_REQUESTED, declined: null })
    .where(and(which, notInArray(generations.state, ['previous', 'dropping'])))
    .returning();
  for (const { runId, indexName } of marked.filter(({ state }) => state !== 'held'))
    await logEvent(db, runId, 'warning', `${indexName} will be rebuilt. ${REBUILD_REQUESTED}`);
}

/** For when the rebuild that was asked for has been made, and is held. */
export async function withdrawRequestedRebuild(db: Fenced, id: number): Promise<void> {
  const requested = and(isGeneration(id), eq(generations.rebuildReason, REBUILD_REQUESTED));
  await db.update(generations).set({ rebuildReason: null }).where(requested);
}

/** Gives or withdraws a user's consent to these generations, or their successors, becoming much smaller. */
export async function setConsent(db: Db, which: SQL, allowed: boolean): Promise<void> {
  await db
    .update(generations)
    .set({ loss: allowed ? 'allowed' : null })
    .where(and(which, allowed ? undefined : eq(generations.loss, 'allowed')));
}

export async function markRejectedAside(db: Fenced, id: number): Promise<void> {
  await db.update(generations).set({ hasRejected: true }).where(isGeneration(id));
}

export async function isMarked(db: Db, id: number): Promise<boolean> {
  return (await db.$count(generations, and(isGeneration(id), isNull(generations.rebuildReason)))) === 0;
}

/** Records that a write may still land, for up to `ms` from now. */
export async function markUnsure(db: Db, id: number, ms: number): Promise<void> {
  await db
    .update(generations)
    .set({ unsureUntil: sql`greatest(${generations.unsureUntil}, ${fromNow(ms)})` })
    .where(isGeneration(id));
}

export async function isUnsure(db: Db, id: number): Promise<boolean> {
  return (await db.$count(generations, and(isGeneration(id), sql`${generations.unsureUntil} > now()`))) > 0;
}
