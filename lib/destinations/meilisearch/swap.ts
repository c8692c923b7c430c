// Meilisearch swaps by exchanging two names, so swapping twice undoes it. An index's creation time moves with it in
// both directions, and so tells whether a swap has happened.
import type { Swap } from '@/lib/model/engines/definition';
import { IndexloomError } from '@/lib/model/errors';
import { indexMissing } from '../failures';
import { escaped } from '../request';
import { ENGINE, findIndex, requireIndex, type MeilisearchApi } from './api';

export async function planSwap(api: MeilisearchApi, name: string, incoming: string): Promise<Swap> {
  const index = await requireIndex(api, incoming);
  return { name, incoming, outgoing: incoming, mark: index.createdAt };
}

export async function activate(api: MeilisearchApi, { name, incoming, mark }: Swap): Promise<void> {
  const isAt = async (uid: string): Promise<boolean> => (await findIndex(api, uid))?.createdAt === mark;
  if (await isAt(name)) return;
  // An earlier attempt may still be in the queue.
  await drain(api, incoming);
  if (await isAt(name)) return;
  if (!(await isAt(incoming))) throw indexMissing(ENGINE, incoming);
  // A swap needs both indexes.
  if (!(await findIndex(api, name)))
    await api.tasks.run(['POST', '/indexes', { json: { uid: name } }], 'index_already_exists');
  const { taskUid } = await api.tasks.enqueue('POST', '/swap-indexes', { json: [{ indexes: [name, incoming] }] });
  // Not by waiting for that task, since a key that is limited to some indexes is shown no swaps.
  await drain(api, incoming);
  if (await isAt(name)) return;
  const [task] = (await api.tasks.list({ uids: taskUid })).results;
  if (task && task.status !== 'succeeded') throw api.tasks.errorOf(task);
  throw new IndexloomError('swap_failed', `${api.wire.label} did not put "${incoming}" in the place of "${name}".`, {
    remedy: "Look at the server's swap tasks, then run again.",
  });
}

/** Waits for the index's queued tasks, by queueing a delete of no documents behind them. */
async function drain({ tasks }: MeilisearchApi, name: string): Promise<void> {
  await tasks.finished(await tasks.enqueue('POST', escaped`/indexes/${name}/documents/delete-batch`, { json: [] }));
}
