import { existsSync } from 'node:fs';
import { IndexloomError } from '@/lib/model/errors';
import { nearest } from '@/lib/model/file/nearest';
import { requirePipelineFile } from '@/lib/model/file/parse';
import { findPipeline, type StoredPipeline } from '@/lib/store/pipelines/pipelines';
import { pipelines } from '@/lib/store/schema/pipelines';
import type { Db } from '@/lib/store/store';
import { readText } from './read-text';

export async function pipelineNamed(db: Db, name: string): Promise<StoredPipeline> {
  const pipeline = await findPipeline(db, name.trim());
  if (pipeline) return pipeline;
  const names = (await db.select({ name: pipelines.name }).from(pipelines)).map((row) => row.name);
  const match = nearest(name, names);
  const remedy = match ? `The nearest name is "${match.word}".` : 'This install has no pipelines.';
  throw new IndexloomError('not_found', `There is no pipeline called "${name}".`, { remedy });
}

/** A pipeline's name wins over a file of that name. */
export async function pipelineOrFile(db: Db, nameOrPath: string): Promise<StoredPipeline> {
  const isFile = !(await findPipeline(db, nameOrPath)) && (nameOrPath === '-' || existsSync(nameOrPath));
  return pipelineNamed(db, isFile ? requirePipelineFile(await readText(nameOrPath)).value.pipeline.name : nameOrPath);
}
