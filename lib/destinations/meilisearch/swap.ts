/**
 * A repeated swap undoes itself, so whether it has happened is settled before each attempt: first the queue is let
 * run past any swap that is still in it, then the history is read.
 */
import type { IndexObject, Task } from 'meilisearch';
import { IndexloomError } from '@/lib/model/errors';
import { indexMissing } from '../failures';
import { ENGINE, findIndex, type MeilisearchApi } from './api';
import { drop } from './indexes';

export async function swap(api: MeilisearchApi, name: string, stagingName: string): Promise<void> {
  await drain(api, stagingName);
  const [live, staging] = [await findIndex(api, name), await findIndex(api, stagingName)];
  if (!(await hasSwapped(api, stagingName, live, staging))) {
    if (!staging) throw indexMissing(ENGINE, stagingName);
    // Both must exist. This one has no primary key, by which it is told from a staging index.
    if (!live)
      await api.tasks.succeeded(
        api.ask((client) => client.createIndex(name)),
        'index_already_exists',
      );
    await api.ask((client) =>
      client.httpRequest.post({ path: 'swap-indexes', body: [{ indexes: [name, stagingName] }] }),
    );
    await drain(api, stagingName);
    if ((await findIndex(api, name))?.createdAt !== staging.createdAt) throw await swapError(api, name, stagingName);
  }
  await drop(api, stagingName);
}

/** An index's tasks run in order, so once this one, which deletes nothing, has finished, all before it have. */
async function drain({ ask, tasks }: MeilisearchApi, name: string): Promise<void> {
  await tasks.finished(await ask((client) => client.index(name).deleteDocuments([])));
}

async function hasSwapped(
  api: MeilisearchApi,
  stagingName: string,
  live?: IndexObject,
  staging?: IndexObject,
): Promise<boolean> {
  if (!live) return false;
  if ((await swapsOf(api, stagingName)).some(({ status }) => status === 'succeeded')) return true;
  // A key that is limited to some indexes is shown no swaps. For it, age decides: a staging index is the younger.
  const exchanged =
    !staging?.primaryKey || (Boolean(live.primaryKey) && Date.parse(live.createdAt) > Date.parse(staging.createdAt));
  return exchanged && !(await seesSwaps(api));
}

async function swapsOf({ ask }: MeilisearchApi, stagingName: string): Promise<Task[]> {
  const swaps: Task[] = [];
  for (let from: number | null | undefined; from !== null && swaps.length === 0;) {
    const { results, next } = await ask((client) => client.tasks.getTasks({ types: ['indexSwap'], limit: 1000, from }));
    swaps.push(...results.filter((task) => task.details?.swaps?.some(({ indexes }) => indexes.includes(stagingName))));
    from = next;
  }
  return swaps;
}

async function seesSwaps({ ask }: MeilisearchApi): Promise<boolean> {
  const { taskUid } = await ask((client) => client.swapIndexes([]));
  return (await ask((client) => client.tasks.getTasks({ uids: [taskUid] }))).results.length > 0;
}

async function swapError(api: MeilisearchApi, name: string, stagingName: string): Promise<IndexloomError> {
  const [task] = await swapsOf(api, stagingName);
  if (task && task.status !== 'succeeded') return api.tasks.errorOf(task);
  return new IndexloomError(
    'swap_failed',
    `${api.wire.label} did not put "${stagingName}" in the place of "${name}".`,
    {
      remedy: "Look at the server's swap tasks, then run again.",
    },
  );
}
