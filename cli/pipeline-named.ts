import { existsSync } from 'node:fs';
import { listPipelineNames } from '@/lib/model/api/pipelines';
import { IndexloomError } from '@/lib/model/errors';
import { nearest } from '@/lib/model/file/nearest';
import { requirePipelineFile } from '@/lib/model/file/parse';
import type { App } from './app/app';
import { readText } from './read-text';

/** With `orFile`, a pipeline's name wins over a file of that name. */
export async function pipelineNamed(
  app: App,
  given: string,
  { orFile = false } = {},
): Promise<{ id: string; name: string }> {
  const { items } = await app.call(listPipelineNames, {});
  const names = items.map(({ name }) => name);
  const isFile = orFile && !names.includes(given) && (given === '-' || existsSync(given));
  const wanted = isFile ? requirePipelineFile(await readText(given)).value.pipeline.name : given;
  const pipeline = items.find(({ name }) => name === wanted.trim());
  if (pipeline) return pipeline;
  const match = nearest(wanted, names);
  const remedy = match ? `The nearest name is "${match.word}".` : 'This install has no pipelines.';
  throw new IndexloomError('not_found', `There is no pipeline called "${wanted}".`, { remedy });
}
