/**
 * Swapping twice would put the old index back. So each attempt first waits for any swap that is still queued, and then
 * reads the task history to learn whether the swap has happened.
 */
import type { IndexObject, Task } from 'meilisearch';
import { IndexloomError } from '@/lib/model/errors';
import { indexMissing } from '../failures';
import { escaped } from '../request';
import { ENGINE, findIndex, type MeilisearchApi } from './api';
import { drop } from './indexes';

export async function swap(api: MeilisearchApi, name: string, stagingName: string): Promise<void> {
  await drain(api, stagingName);
  const [live, staging] = [await findIndex(api, name), await findIndex(api, stagingName)];
  if (!(await hasSwapped(api, stagingName, live, staging))) {
    if (!staging) throw indexMissing(ENGINE, stagingName);
    // A swap needs both indexes. The empty one made here has no primary key, which `hasSwapped` relies on.
    if (!live) await api.tasks.run(['POST', '/indexes', { json: { uid: name } }], 'index_already_exists');
    await api.tasks.enqueue('POST', '/swap-indexes', { json: [{ indexes: [name, stagingName] }] });
    await drain(api, stagingName);
    if ((await findIndex(api, name))?.createdAt !== staging.createdAt) throw await swapError(api, name, stagingName);
  }
  await drop(api, stagingName);
}

/** Waits for the index's queued tasks, by queueing a delete of no documents behind them. */
async function drain({ tasks }: MeilisearchApi, name: string): Promise<void> {
  await tasks.finished(await tasks.enqueue('POST', escaped`/indexes/${name}/documents/delete-batch`, { json: [] }));
}

async function hasSwapped(
  api: MeilisearchApi,
  stagingName: string,
  live?: IndexObject,
  staging?: IndexObject,
): Promise<boolean> {
  if (!live) return false;
  if ((await swapsOf(api, stagingName)).some(({ status }) => status === 'succeeded')) return true;
  // A key that is limited to some indexes is shown no swap tasks. For it, creation times decide: they move with a
  // swap, and the staging index was created last.
  const exchanged =
    !staging?.primaryKey || (Boolean(live.primaryKey) && Date.parse(live.createdAt) > Date.parse(staging.createdAt));
  return exchanged && !(await seesSwaps(api));
}

async function swapsOf({ tasks }: MeilisearchApi, stagingName: string): Promise<Task[]> {
  const swaps: Task[] = [];
  for (let from: number | null | undefined; from !== null && swaps.length === 0;) {
    const { results, next } = await tasks.list({ types: 'indexSwap', limit: 1000, from });
    swaps.push(...results.filter((task) => task.details?.swaps?.some(({ indexes }) => indexes.includes(stagingName))));
    from = next;
  }
  return swaps;
}

async function seesSwaps({ tasks }: MeilisearchApi): Promise<boolean> {
  const { taskUid } = await tasks.enqueue('POST', '/swap-indexes', { json: [] });
  return (await tasks.list({ uids: taskUid })).results.length > 0;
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
