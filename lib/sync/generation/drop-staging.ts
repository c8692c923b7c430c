import { openWriter } from '@/lib/destinations/open-writer';
import { loadConnection } from '@/lib/store/connections/connections';
import type { Generation } from '@/lib/store/generations/generations';
import { loadVersion } from '@/lib/store/pipelines/pipelines';
import type { StoreContext } from '@/lib/store/store';

/** Drops the staging indexes of generations that will not be resumed. Gives those that could not be dropped. */
export async function dropStaging(context: StoreContext, generations: Generation[]): Promise<Generation[]> {
  const staged = generations.filter(({ state, stagingName }) => stagingName && state !== 'current');
  const dropped = await Promise.all(staged.map((generation) => dropOne(context, generation).catch(() => false)));
  return staged.filter((_, position) => !dropped[position]);
}

async function dropOne({ store, env }: StoreContext, generation: Generation): Promise<boolean> {
  const { connectionIds } = await loadVersion(store.db, generation.pipelineId, generation.version);
  const connection = await loadConnection(store, connectionIds[generation.destination]!, env);
  if (connection.type === 'postgres') return false;
  const writer = openWriter(connection);
  try {
    // After a change of address, the index is on a server that this connection no longer reaches.
    if (writer.address !== generation.address) return false;
    await writer.dropLeftovers(generation.indexName, []);
    return true;
  } finally {
    await writer.close();
  }
}
