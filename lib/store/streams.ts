import { eq } from 'drizzle-orm';
import { streams } from './schema/generations';
import type { Db } from './store';

export type Stream = typeof streams.$inferSelect;

export async function findStream(db: Db, pipelineId: string): Promise<Stream | undefined> {
  const [stream] = await db.select().from(streams).where(eq(streams.pipelineId, pipelineId));
  return stream;
}

/** A renamed pipeline keeps its publication, whose name a new pipeline must then do without. */
export async function recordStream(db: Db, wanted: Stream): Promise<Stream> {
  const taken = await db.$count(streams, eq(streams.publication, wanted.publication));
  const stream = { ...wanted, publication: taken ? wanted.slot : wanted.publication };
  await db.insert(streams).values(stream);
  return stream;
}

export async function forgetStream(db: Db, pipelineId: string): Promise<void> {
  await db.delete(streams).where(eq(streams.pipelineId, pipelineId));
}
