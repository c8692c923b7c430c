import { IndexloomError } from '@/lib/model/errors';
import { nearest } from '@/lib/model/file/nearest';
import { findPipeline, type StoredPipeline } from '@/lib/store/pipelines/pipelines';
import { pipelines } from '@/lib/store/schema/pipelines';
import type { Db } from '@/lib/store/store';

export async function pipelineNamed(db: Db, name: string): Promise<StoredPipeline> {
  const pipeline = await findPipeline(db, name.trim());
  if (pipeline) return pipeline;
  const names = (await db.select({ name: pipelines.name }).from(pipelines)).map((row) => row.name);
  const match = nearest(name, names);
  const remedy = match ? `The nearest name is "${match.word}".` : 'This install has no pipelines.';
  throw new IndexloomError('not_found', `There is no pipeline called "${name}".`, { remedy });
}
