import { and, eq, getTableColumns, inArray, isNotNull, isNull, lt, ne, sql, type SQL } from 'drizzle-orm';
import type { PgUpdateSetSource } from 'drizzle-orm/pg-core';
import { intersectionBy, omit } from 'es-toolkit';
import { entryName } from '@/lib/model/definition/pipeline';
import { countOf } from '@/lib/model/format';
import { Interruption } from '@/lib/model/runs/interruption';
import type { PatrolFacts } from '@/lib/model/runs/patrol';
import type { GenerationState, Successor } from '@/lib/sync/generation/lifecycle';
import { whileHeld, type Lease } from '../runs/lifecycle';
import { logEvent } from '../runs/log';
import { generations, pendingKeys } from '../schema/generations';
import { rejections } from '../schema/runs';
import { fromNow, NOW } from '../sql';
import type { Db } from '../store';
import { LEDGER_STAMP } from './ledger';

export type Generation = typeof generations.$inferSelect;

/** One index on one server, as one pipeline uses it. */
export type IndexAddress = Pick<Generation, 'pipelineId' | 'address' | 'indexName'>;

export function ofIndex({ pipelineId, address, indexName }: IndexAddress): SQL {
  return sql`${generations.pipelineId} = ${pipelineId} and ${generations.address} = ${address} and ${generations.indexName} = ${indexName}`;
}

export function isGeneration(id: number): SQL {
  return eq(generations.id, id);
}

export function ofRun(runId: number): SQL {
  return eq(generations.runId, runId);
}

export function generationsOfPipeline(db: Db, pipelineId: string): Promise<Generation[]> {
  return db.select().from(generations).where(eq(generations.pipelineId, pipelineId)).orderBy(generations.id);
}

export function generationsOfIndex(db: Db, index: IndexAddress): Promise<Generation[]> {
  return db.select().from(generations).where(ofIndex(index)).orderBy(generations.id);
}

export function generationsOfRun(db: Db, runId: number): Promise<Generation[]> {
  return db.select().from(generations).where(ofRun(runId)).orderBy(generations.id);
}

export async function currentGeneration(db: Db, index: IndexAddress): Promise<Generation | undefined> {
  return (await generationsOfIndex(db, index)).find(({ state }) => state === 'current');
}

/** Begins a generation, in place of those that it makes useless. */
export function beginGeneration(
  db: Db,
  lease: Lease,
  values: Omit<typeof generations.$inferInsert, 'state'>,
  replaced: Generation[],
): Promise<Generation> {
  return whileHeld(db, lease, async (tx) => {
    await tx.delete(generations).where(
      inArray(
        generations.id,
        replaced.map(({ id }) => id),
      ),
    );
    const [generation] = await tx
      .insert(generations)
      .values({ ...values, state: 'preparing', ledgerStamp: LEDGER_STAMP })
      .returning();
    return generation!;
  });
}

type Amendment = Partial<
  Pick<
    Generation,
    | 'runId'
    | 'cursors'
    | 'origin'
    | 'fingerprint'
    | 'warnings'
    | 'loss'
    | 'unfollowed'
    | 'progress'
    | 'comparison'
    | 'documents'
    | 'countedAt'
    | 'strangers'
    | 'keptSettings'
    | 'settingsDrift'
  >
>;

/**
 * The only way in which a generation's state changes. It throws if the lease is lost, and starts the work over if the
 * generation is no longer in the state that the caller saw.
 */
export function transition<From extends GenerationState>(
  db: Db,
  lease: Lease,
  id: number,
  from: From,
  to: Successor<From>,
  change: Amendment = {},
): Promise<void> {
  return whileHeld(db, lease, async (tx) => {
    const [generation] = await tx
      .select()
      .from(generations)
      .where(and(isGeneration(id), eq(generations.state, from)))
      .for('no key update');
    if (!generation) throw new Interruption('restart');
    const serving = to === 'current' ? await replacePredecessors(tx, generation) : {};
    await tx
      .update(generations)
      .set({ ...change, ...serving, state: to })
      .where(isGeneration(id));
  });
}

/** Forgets the generations before this one, and what they rejected. Gives what changes as it begins to serve. */
async function replacePredecessors(tx: Db, generation: Generation): Promise<PgUpdateSetSource<typeof generations>> {
  const { id, pipelineId, destination, plan, loss, rebuildReason, passReason } = generation;
  await tx.delete(generations).where(and(ofIndex(generation), lt(generations.id, id)));
  await tx
    .delete(rejections)
    .where(
      and(
        eq(rejections.pipelineId, pipelineId),
        eq(rejections.destination, destination),
        inArray(rejections.entry, plan.entries.map(entryName)),
        lt(rejections.generationId, id),
      ),
    );
  // A TRUNCATE during its load still excuses the pass that it calls for. A consent is used up.
  return { currentAt: NOW, loss: (rebuildReason ?? passReason) && loss === 'logged' ? loss : null };
}

export async function amendGeneration(db: Db, lease: Lease, id: number, change: Amendment): Promise<void> {
  await whileHeld(db, lease, (tx) => tx.update(generations).set(change).where(isGeneration(id)));
}

export async function forgetGeneration(db: Db, lease: Lease, id: number): Promise<void> {
  await whileHeld(db, lease, (tx) => tx.delete(generations).where(isGeneration(id)));
}

/** Only while no run of the pipeline is unfinished, since a run knows its destinations by name. */
export async function renameDestination(db: Db, pipelineId: string, from: string, to: string): Promise<void> {
  const named = and(
    eq(generations.pipelineId, pipelineId),
    eq(generations.destination, from),
    eq(generations.state, 'current'),
  );
  for (const { id, plan } of await db.select().from(generations).where(named)) {
    const destination = { ...plan.destination, connection: to };
    await db
      .update(generations)
      .set({ destination: to, plan: { ...plan, destination } })
      .where(isGeneration(id));
  }
  const rejectedBy = (name: string): SQL | undefined =>
    and(eq(rejections.pipelineId, pipelineId), eq(rejections.destination, name));
  // Any under the new name are left from a deleted connection, and would collide.
  await db.delete(rejections).where(rejectedBy(to));
  await db.update(rejections).set({ destination: to }).where(rejectedBy(from));
}

// The marks below need no lease: whoever sets one, it can only cause work to be done again.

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
      .where(and(eq(generations.id, id), isNull(generations.staleSince)));
  }
  const [marked] = await db
    .update(generations)
    .set({ rebuildReason: reason })
    .where(and(eq(generations.id, id), isNull(generations.rebuildReason)))
    .returning({ runId: generations.runId, indexName: generations.indexName });
  if (marked) await logEvent(db, marked.runId, 'warning', `${marked.indexName} will be rebuilt. ${reason}`);
}

/**
 * Says that something has happened which the log could not show, and which a pass will find. `staleSince` makes the
 * wait count as lag. With `distrust` the ledger is no longer believed either, so the pass becomes a read-back.
 */
export async function markForPass(
  db: Db,
  which: SQL,
  reason: string,
  { staleSince, distrust }: { staleSince?: Date; distrust?: boolean } = {},
): Promise<void> {
  const unmarked = await db
    .select({ id: generations.id })
    .from(generations)
    .where(and(which, isNull(generations.passReason)));
  const marked = await db
    .update(generations)
    .set({
      passReason: sql`coalesce(pass_reason, ${reason})`,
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
  const marked = await db.update(generations).set({ rebuildReason: REBUILD_REQUESTED }).where(which).returning();
  for (const { runId, indexName } of marked)
    await logEvent(db, runId, 'warning', `${indexName} will be rebuilt. ${REBUILD_REQUESTED}`);
}

/** Gives or withdraws a user's consent to these generations, or their successors, becoming much smaller. */
export async function setConsent(db: Db, which: SQL, allowed: boolean): Promise<void> {
  await db
    .update(generations)
    .set({ loss: allowed ? 'allowed' : null })
    .where(and(which, allowed ? undefined : eq(generations.loss, 'allowed')));
}

export async function isMarked(db: Db, id: number): Promise<boolean> {
  return (await db.$count(generations, and(eq(generations.id, id), isNull(generations.rebuildReason)))) === 0;
}

/** Records that a write may still land, for up to `ms` from now. */
export async function markUnsure(db: Db, id: number, ms: number): Promise<void> {
  await db
    .update(generations)
    .set({ unsureUntil: sql`greatest(${generations.unsureUntil}, ${fromNow(ms)})` })
    .where(eq(generations.id, id));
}

export async function isUnsure(db: Db, id: number): Promise<boolean> {
  return (await db.$count(generations, and(eq(generations.id, id), sql`${generations.unsureUntil} > now()`))) > 0;
}

/** Call once the run has finished. It leaves the indexes that serve, with the keys that they are still owed. */
export async function closeGenerationsOfRun(db: Db, runId: number): Promise<void> {
  await db
    .delete(generations)
    .where(and(ofRun(runId), ne(generations.state, 'current'), ne(generations.state, 'swapping')));
  const own = sql`${pendingKeys.generationId} in (select id from ${generations} where ${ofRun(runId)})`;
  await db.delete(pendingKeys).where(and(own, isNotNull(pendingKeys.repeatAt)));
  const owed = await db.$count(pendingKeys, own);
  if (owed === 0) return;
  const message = `${countOf(owed, 'changed document was', 'changed documents were')} not delivered. A repair or a load brings the index up to date.`;
  await logEvent(db, runId, 'warning', message);
}
