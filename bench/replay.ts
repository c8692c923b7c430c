// The baselines: documents that reference.sql built beforehand, sent with nothing else to do.
import { chunk } from 'es-toolkit';
import pLimit from 'p-limit';
import { waitFor } from '@/lib/local/wait-for';
import { psql } from './datasets';
import { request, type EngineAddress } from './engine-client';
import { timeMs } from './figures';

type Body = Buffer<ArrayBuffer>;

export async function referenceDocuments(sourceUrl: string): Promise<string[]> {
  const documents: string[] = [];
  await psql(sourceUrl, ['-f', 'reference.sql'], (line) => documents.push(line));
  return documents;
}

export function idOf(document: string): number {
  return Number(/^\{"id":(\d+)/.exec(document)?.[1]);
}

function bodies(lines: string[], size: number): Body[] {
  return chunk(lines, size).map((batch) => Buffer.from(`${batch.join('\n')}\n`));
}

export function bulkBodies(documents: string[]): Body[] {
  return bodies(
    documents.map((document) => `{"index":{"_id":"${idOf(document)}"}}\n${document}`),
    2_500,
  );
}

export function ndjsonBodies(documents: string[]): Body[] {
  return bodies(documents, 10_000);
}

/** Two requests at a time. */
export async function sendBulk(engine: EngineAddress, index: string, ready: Body[]): Promise<void> {
  await pLimit(2).map(ready, async (body) => {
    const { errors } = await request<{ errors: boolean }>(engine, 'POST', `/${index}/_bulk?filter_path=errors`, body);
    if (errors) throw new Error('OpenSearch refused a replayed document.');
  });
}

/** The mapping and the analysers of an index that the product made, with refresh off as in the product's load. */
export async function openSearchRecipe(engine: EngineAddress, index: string): Promise<object> {
  type Found = { mappings: object; settings: { index: { analysis?: object; number_of_shards: string } } };
  const [found] = Object.values(await request<Record<string, Found>>(engine, 'GET', `/${index}`));
  const { analysis, number_of_shards } = found?.settings.index ?? {};
  return {
    mappings: found?.mappings,
    settings: { analysis, number_of_shards, number_of_replicas: 0, refresh_interval: -1 },
  };
}

export function replayIntoOpenSearch(
  engine: EngineAddress,
  index: string,
  recipe: object,
  ready: Body[],
): Promise<number> {
  return timeMs(async () => {
    await request(engine, 'PUT', `/${index}`, recipe);
    await sendBulk(engine, index, ready);
    await request(engine, 'POST', `/${index}/_refresh`);
  });
}

/** Enqueues every body before it waits, so that Meilisearch can index them together. */
export function replayIntoMeilisearch(
  engine: EngineAddress,
  index: string,
  settings: object,
  ready: Body[],
): Promise<number> {
  const enqueue = async (method: string, path: string, body: object): Promise<number> =>
    (await request<{ taskUid: number }>(engine, method, `/indexes/${index}/${path}`, body)).taskUid;
  return timeMs(async () => {
    const tasks = [await enqueue('PATCH', 'settings', settings)];
    tasks.push(...(await Promise.all(ready.map((body) => enqueue('POST', 'documents?primaryKey=id', body)))));
    for (const task of tasks) await assertSucceeds(engine, task);
  });
}

async function assertSucceeds(engine: EngineAddress, uid: number): Promise<void> {
  type Task = { status: string; finishedAt: string | null };
  const task = await waitFor(
    () => request<Task>(engine, 'GET', `/tasks/${uid}`).then((task) => task.finishedAt && task),
    {
      timeoutMs: 1_800_000,
    },
  );
  if (task.status !== 'succeeded') throw new Error(`A replayed task failed: ${JSON.stringify(task)}`);
}
