import { compact, uniq } from 'es-toolkit';
import { openWriter } from '@/lib/destinations/open-writer';
import { findConnection, loadConnection } from '@/lib/store/connections/connections';
import type { Generation } from '@/lib/store/generations/generations';
import { forgetDropped, generationsToDrop } from '@/lib/store/generations/releases';
import { loadVersion } from '@/lib/store/pipelines/pipelines';
import type { StoreContext } from '@/lib/store/store';

/** Drops the indexes of generations that will never serve again. Gives those that could not be dropped. */
export async function dropGenerations(context: StoreContext, generations: Generation[]): Promise<Generation[]> {
  const beside = generations.filter(({ state, stagingName }) => stagingName && state !== 'current');
  const dropped = await Promise.all(beside.map((generation) => dropOne(context, generation).catch(() => false)));
  return beside.filter((_, position) => !dropped[position]);
}

/** Drops what has been given up, and the previous indexes whose time is over. Any process may. */
export async function dropAbandoned(context: StoreContext): Promise<void> {
  await dropGenerations(context, await generationsToDrop(context.store.db));
}

async function dropOne({ store, env }: StoreContext, generation: Generation): Promise<boolean> {
  const { id, pipelineId, version, destination, indexName, stagingName, swap, state } = generation;
  const { connectionIds } = await loadVersion(store.db, pipelineId, version);
  // The connection may have been renamed since that version.
  const connectionId = connectionIds[destination] ?? (await findConnection(store.db, destination))!.id;
  const connection = await loadConnection(store, connectionId, env);
  if (connection.type === 'postgres') return false;
  const writer = openWriter(connection);
  try {
    // After a change of address, the index is on a server that this connection no longer reaches.
    if (writer.address !== generation.address) return false;
    for (const name of uniq(compact([stagingName, state === 'swapping' && swap?.outgoing])))
      await writer.discard(indexName, name);
    await forgetDropped(store.db, id);
    return true;
  } finally {
    await writer.close();
  }
}
