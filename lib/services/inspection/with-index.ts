import { openWriter } from '@/lib/destinations/open-writer';
import type { Writer } from '@/lib/destinations/writer';
import type { IndexPlan } from '@/lib/model/engines/definition';
import { engineOf } from '@/lib/model/engines/engine-of';
import { IndexloomError } from '@/lib/model/errors';
import { findConnection, loadConnection } from '@/lib/store/connections/connections';
import { currentIndexes, readPlan, type CurrentIndex } from '@/lib/store/monitoring/current-indexes';
import type { Store } from '@/lib/store/store';

export interface OpenIndex {
  generation: CurrentIndex;
  plan: IndexPlan;
  writer: Writer;
}

/** Opens an index for as long as `work` takes. Only one that the pipeline has built can be named. */
export async function withIndex<Result>(
  store: Store,
  { pipelineId, destination, index }: { pipelineId: string; destination: string; index: string },
  work: (index: OpenIndex) => Promise<Result>,
): Promise<Result> {
  const built = await currentIndexes(store.db, [pipelineId]);
  const generation = built.findLast((other) => other.destination === destination && other.indexName === index);
  const plan = generation && (await readPlan(store.db, generation.id));
  const stored = await findConnection(store.db, destination);
  if (!generation || !plan || !stored) {
    throw new IndexloomError('not_found', `This pipeline has built no index "${index}" in "${destination}".`, {
      remedy: 'Run a full load first.',
    });
  }
  const connection = await loadConnection(store, stored.id);
  if (connection.type === 'postgres' || !engineOf(connection.type).stores) {
    throw new IndexloomError('not_searchable', `"${destination}" keeps no documents, so there are none to look at.`);
  }
  const writer = openWriter(connection);
  try {
    return await work({ generation, plan, writer });
  } finally {
    await writer.close();
  }
}
