import { openWriter } from '@/lib/destinations/open-writer';
import type { Writer } from '@/lib/destinations/writer';
import type { Side } from '@/lib/model/api/inspection';
import { engineOf } from '@/lib/model/engines/engine-of';
import { IndexloomError } from '@/lib/model/errors';
import { findConnection, loadConnection } from '@/lib/store/connections/connections';
import { generationsOfIndex, type Generation } from '@/lib/store/generations/generations';
import { currentIndexes } from '@/lib/store/monitoring/current-indexes';
import type { Store } from '@/lib/store/store';
import { writeTargetOf } from '@/lib/sync/deliver/channel';
import type { Searchable } from '@/lib/sync/generation/search-tests';
import { closing } from '../files/using-source';

export interface OpenIndex extends Searchable {
  generation: Generation;
  writer: Writer;
}

const STATES = { serving: 'current', candidate: 'held', previous: 'previous' };

/** Opens an index for as long as `work` takes. Only one that the pipeline has built can be named. */
export async function withIndex<Result>(
  store: Store,
  {
    pipelineId,
    destination,
    index,
    side = 'serving',
  }: { pipelineId: string; destination: string; index: string; side?: Side },
  work: (index: OpenIndex) => Promise<Result>,
): Promise<Result> {
  const owned = (await currentIndexes(store.db, [pipelineId])).findLast(
    (one) => one.destination === destination && one.indexName === index,
  );
  const generation = owned && (await generationsOfIndex(store.db, owned)).find(({ state }) => state === STATES[side]);
  const stored = await findConnection(store.db, destination);
  if (owned && !generation)
    throw new IndexloomError('not_found', `"${index}" in "${destination}" has no ${side} index any more.`);
  if (!generation || !stored) {
    throw new IndexloomError('not_found', `This pipeline has built no index "${index}" in "${destination}".`, {
      remedy: 'Run a full load first.',
    });
  }
  const connection = await loadConnection(store, stored.id);
  if (connection.type === 'postgres' || !engineOf(connection.type).stores) {
    throw new IndexloomError('not_searchable', `"${destination}" keeps no documents, so there are none to look at.`);
  }
  return closing(openWriter(connection), (writer) => {
    const search: Searchable['search'] = (request) => writer.search(writeTargetOf(generation), request);
    return work({ db: store.db, generationId: generation.id, plan: generation.plan, search, generation, writer });
  });
}
