import { and, eq } from 'drizzle-orm';
import { IndexloomError } from '@/lib/model/errors';
import { pipelines, pipelineVersions } from './schema/pipelines';
import type { Db } from './store';

export type StoredPipeline = typeof pipelines.$inferSelect;
export type StoredVersion = typeof pipelineVersions.$inferSelect;

export async function findPipeline(db: Db, name: string): Promise<StoredPipeline | undefined> {
  const [row] = await db.select().from(pipelines).where(eq(pipelines.name, name));
  return row;
}

/** With `lock`, other saves wait until the transaction ends. */
export async function getPipeline(db: Db, id: string, { lock = false } = {}): Promise<StoredPipeline> {
  const query = db.select().from(pipelines).where(eq(pipelines.id, id));
  const [row] = await (lock ? query.for('no key update') : query);
  if (!row) throw new IndexloomError('not_found', 'That pipeline does not exist, or has been deleted.');
  return row;
}

/** Without `version`, the newest. */
export async function loadVersion(db: Db, pipelineId: string, version?: number): Promise<StoredVersion> {
  const wanted = version ?? (await getPipeline(db, pipelineId)).version;
  const [row] = await db
    .select()
    .from(pipelineVersions)
    .where(and(eq(pipelineVersions.pipelineId, pipelineId), eq(pipelineVersions.version, wanted)));
  if (!row) throw new IndexloomError('not_found', `That pipeline has no version ${wanted}.`);
  return row;
}
