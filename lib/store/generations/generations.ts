import { and, eq, isNotNull, isNull, lt, ne, sql, type SQL } from 'drizzle-orm';
import { countOf } from '@/lib/model/format';
import { logEvent } from '../runs/log';
import { generations, pendingKeys } from '../schema/generations';
import { rejections } from '../schema/runs';
import { fromNow, NOW } from '../sql';
import type { Db } from '../store';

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

export function generationsOfIndex(db: Db, index: IndexAddress): Promise<Generation[]> {
  return db.select().from(generations).where(ofIndex(index)).orderBy(generations.id);
}

export function generationsOfRun(db: Db, runId: number): Promise<Generation[]> {
  return db.select().from(generations).where(ofRun(runId)).orderBy(generations.id);
}

export async function insertGeneration(db: Db, values: typeof generations.$inferInsert): Promise<Generation> {
  const [generation] = (await db.insert(generations).values(values).returning()) as [Generation];
  return generation;
}

export async function updateGeneration(db: Db, id: number, change: Partial<Generation>): Promise<void> {
  await db.update(generations).set(change).where(eq(generations.id, id));
}

export async function deleteGeneration(db: Db, id: number): Promise<void> {
  await db.delete(generations).where(eq(generations.id, id));
}

/** Makes it the generation that searches reach, and forgets those before it and what they rejected. */
export function promoteGeneration(db: Db, generation: Generation): Promise<void> {
  const { id, pipelineId, destination, plan } = generation;
  const entries = plan.entries.map((entry) => entry.name);
  return db.transaction(async (tx) => {
    await tx.delete(generations).where(and(ofIndex(generation), lt(generations.id, id)));
    const loss = sql<Generation['loss']>`case when rebuild_reason is not null and loss = 'logged' then loss end`;
    await tx.update(generations).set({ state: 'current', currentAt: NOW, loss }).where(eq(generations.id, id));
    await tx
      .delete(rejections)
      .where(
        and(
          eq(rejections.pipelineId, pipelineId),
          eq(rejections.destination, destination),
          sql`${rejections.entry} in ${entries}`,
          lt(rejections.generationId, id),
        ),
      );
  });
}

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

export async function markRunForRebuild(db: Db, runId: number, reason: string, staleSince?: Date): Promise<void> {
  for (const { id } of await generationsOfRun(db, runId)) await markForRebuild(db, id, reason, staleSince);
}

export async function currentGeneration(db: Db, index: IndexAddress): Promise<Generation | undefined> {
  return (await generationsOfIndex(db, index)).find(({ state }) => state === 'current');
}

/** Gives or withdraws a user's consent to much smaller successors of these generations. */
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

/** What a live run leaves when it ends: the indexes that serve, with the keys that they are still owed. */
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
