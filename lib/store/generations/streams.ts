import { and, eq, lt, sql } from 'drizzle-orm';
import { pick } from 'es-toolkit';
import { getPipeline } from '../pipelines/pipelines';
import { isHeld, type Lease } from '../runs/lifecycle';
import { leftoverSlots, streams } from '../schema/generations';
import { fromNow, NOW } from '../sql';
import type { Db, Fenced } from '../store';

export type Stream = typeof streams.$inferSelect;
export type LeftoverSlot = typeof leftoverSlots.$inferSelect;
export type Position = Pick<Stream, 'acknowledged' | 'lastCommitPosition' | 'lastCommitTime'>;

export const NO_POSITION: Position = { acknowledged: null, lastCommitPosition: null, lastCommitTime: null };

export async function findStream(db: Db, pipelineId: string): Promise<Stream | undefined> {
  const [stream] = await db.select().from(streams).where(eq(streams.pipelineId, pipelineId));
  return stream;
}

/** A renamed pipeline keeps its publication, whose name a new pipeline must then do without. */
export async function recordStream(db: Fenced, wanted: typeof streams.$inferInsert): Promise<Stream> {
  const publication = (await isPublicationInUse(db, wanted.publication)) ? wanted.slot : wanted.publication;
  const [stream] = await db
    .insert(streams)
    .values({ ...wanted, publication })
    .returning();
  return stream!;
}

export async function isPublicationInUse(db: Db, publication: string): Promise<boolean> {
  return (await db.$count(streams, eq(streams.publication, publication))) > 0;
}

export async function updateStream(db: Db, stream: Stream, change: Partial<Stream>): Promise<Stream> {
  const [updated] = await db.update(streams).set(change).where(eq(streams.pipelineId, stream.pipelineId)).returning();
  return updated ?? stream;
}

/** False once the lease is lost. It is one statement, since capture makes it every second. */
export async function recordPosition(
  db: Db,
  lease: Lease,
  { pipelineId }: Stream,
  position: Position,
): Promise<boolean> {
  const own = and(eq(streams.pipelineId, pipelineId), isHeld(lease));
  return (await db.update(streams).set(position).where(own)).rowCount === 1;
}

/** False when another process was first. */
export async function forgetStream(db: Db, pipelineId: string): Promise<boolean> {
  return (await db.delete(streams).where(eq(streams.pipelineId, pipelineId))).rowCount === 1;
}

/** Takes the streams and the leftover slots that no process has looked at for this long. */
export async function claimSlotsToLookAt(db: Db, everyMs: number): Promise<[Stream[], LeftoverSlot[]]> {
  const due = lt(sql`looked_at`, fromNow(-everyMs));
  return [
    await db.update(streams).set({ lookedAt: NOW }).where(due).returning(),
    await db.update(leftoverSlots).set({ lookedAt: NOW }).where(due).returning(),
  ];
}

export function readLeftoverSlots(db: Db): Promise<LeftoverSlot[]> {
  return db.select().from(leftoverSlots).orderBy(leftoverSlots.createdAt);
}

export async function recordLeftoverSlot(
  db: Db,
  stream: Stream,
  why: Pick<LeftoverSlot, 'shared' | 'obstacle'>,
): Promise<void> {
  const { name } = await getPipeline(db, stream.pipelineId);
  const place = pick(stream, ['slot', 'publication', 'sourceId', 'address', 'database', 'sealedConnection']);
  await db.insert(leftoverSlots).values({ ...place, ...why, pipelineName: name });
}

export async function updateLeftoverSlot(db: Db, id: string, change: Partial<LeftoverSlot>): Promise<void> {
  await db.update(leftoverSlots).set(change).where(eq(leftoverSlots.id, id));
}

export async function forgetLeftoverSlot(db: Db, id: string): Promise<LeftoverSlot | undefined> {
  return (await db.delete(leftoverSlots).where(eq(leftoverSlots.id, id)).returning())[0];
}
